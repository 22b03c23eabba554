"""What `backtest` writes: the gold standard of debutant topics."""

from frontwatch.store.schema.corpus import AUTHOR
from frontwatch.store.schema.shape import Link
from frontwatch.store.schema.topics import TOPIC

ANCESTOR_OF = Link("ANCESTOR_OF", TOPIC, TOPIC, "From an older topic to a debutant.", {"rank": int})
PIONEERED = Link("PIONEERED", AUTHOR, TOPIC, "A debutant's first authors.", {"rank": int})
