"""The sources that come as tables."""

from __future__ import annotations

from frontwatch.loaders.formats.plain import PLAIN
from frontwatch.loaders.formats.scopus import SCOPUS
from frontwatch.loaders.formats.wos import WOS

TABLE_LAYOUTS = (WOS, SCOPUS, PLAIN)
