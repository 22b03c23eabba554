"""The embedded store: one LadybugDB file, which each commit replaces with a finished copy."""

from frontwatch.store.embedded.store import EmbeddedStore as EmbeddedStore
