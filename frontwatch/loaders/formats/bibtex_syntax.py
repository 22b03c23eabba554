"""BibTeX as databases write it: with spaces in field names, repeated fields and braces that do not pair."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from frontwatch.loaders.formats.layout import MAX_FIELD_BYTES, BadExportError, column_key, truncated

ENTRY = re.compile(r"(?:^|(?<=\}))[ \t\ufeff]*+@([A-Za-z][\w ]{0,30})[{(]", re.M)
_NEXT_ENTRY = re.compile(r"\n[ \t]*+@[A-Za-z]\w{0,30} ?\{[^\n=]{0,200},")
_KEY = re.compile(r"[^,=}]*+(?:,|(?=\}))")
_NAME = re.compile(r"(?:[\s,]|%.*)*+(?:([^=\n{}\"@]{1,80}+)=\s*+|[})])")
_BARE = re.compile(r"[^\s,#{}\")]*")
_BRACE = re.compile(r'[{}"]')
_AFTER_VALUE = re.compile(r"\s*+(?:(#)\s*+|(?=[,)%]|\}\s*+(?:[^,}\s]|\Z)|\}\s*+,\s*+(?:@|\Z)))")
_VALUE_ENDS_LINE = re.compile(r"\}(?=,[ \t]*+\n[^=\n{}]{1,80}+=\s*+\{|,?\s*+(?<=\n)\}[ \t]*+(?:\n|\Z))")
_MACRO = re.compile(
    r"""\\(?:[`'^"~=.]|[uvHcdbkr](?=[ {])) ?(?:\{\\?[A-Za-z]\}|\\[ij]\b ?|[A-Za-z])"""
    r"|\\[A-Za-z]{1,30}(?:\{\}| (?=[a-z]))?|\\.|[{}]"
)
_FIELD_KEY = lru_cache(maxsize=1000)(column_key)


def entries(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Each entry's line and fields, with @string macros filled in."""
    macros: dict[str, str] = {}
    position = counted = 0
    line = 1
    limit = -1
    while found := ENTRY.search(text, position):
        line += text.count("\n", counted, found.start())
        counted, position = found.start(), found.end()
        kind = found[1].strip().lower()
        if kind in ("comment", "preamble"):
            continue
        if limit < position:
            following = _NEXT_ENTRY.search(text, position)
            limit = following.start() if following else len(text)
        if kind != "string" and (key := _KEY.match(text, position, limit)):
            position = key.end()
        fields, position = _fields(text, position, limit, macros, line)
        if kind == "string":
            macros.update(fields)
        else:
            yield line, fields


def _fields(
    text: str, position: int, limit: int, macros: dict[str, str], line: int
) -> tuple[dict[str, str], int]:
    fields: dict[str, str] = {}
    while name := _NAME.match(text, position, limit):
        if name[1] is None:
            return fields, name.end()
        found = _value(text, name.end(), limit, macros, line)
        if found is None:
            break
        value, position = found
        fields.setdefault(_FIELD_KEY(name[1]), value)
    raise truncated(f"the entry at line {line} is not closed, or lacks a comma or brace")


def _value(text: str, start: int, limit: int, macros: dict[str, str], line: int) -> tuple[str, int] | None:
    """The value that begins at `start`, its parts joined at each #, and where it ends."""
    parts, position, expanded = [], start, 0
    while True:
        if text.startswith(("{", '"'), position):
            end = _closing(text, position, limit)
            parts.append(text[position + 1 : end - 1])
        else:
            bare = _BARE.match(text, position, limit)
            end = bare.end() if bare else position
            parts.append(macros.get(_FIELD_KEY(text[position:end]), text[position:end]))
            expanded += len(parts[-1])
            if expanded > MAX_FIELD_BYTES:
                raise BadExportError(
                    f"macros at line {line} expand past the limit of {MAX_FIELD_BYTES / 1e6:g} MB."
                )
        after = _AFTER_VALUE.match(text, end, limit) if end else None
        if after is None:
            # Its braces do not pair, so trust the layout: the value ends the line before the next field.
            last = _VALUE_ENDS_LINE.search(text, start, limit) if text.startswith("{", start) else None
            return (text[start + 1 : last.start()], last.end()) if last else None
        position = after.end()
        if not after[1]:
            return "".join(parts), position


def _closing(text: str, start: int, limit: int) -> int:
    """Just past the brace or quote that closes the one at `start`, or 0."""
    quoted = text[start] == '"'
    depth = 0
    for mark in _BRACE.finditer(text, start + 1, limit):
        if text[mark.start() - 1] == "\\":
            continue
        if depth == 0 and mark[0] == ('"' if quoted else "}"):
            return mark.end()
        depth += (mark[0] == "{") - (mark[0] == "}")
    return 0


def plain_text(latex: str) -> str:
    r"""The text without its braces and commands.

    >>> plain_text(r'{B}ostr\"{o}m \& \textit{Stra\ss{}e}')
    'Boström & Straße'
    """
    if "\\" not in latex:
        return latex.replace("{", "").replace("}", "")
    return _MACRO.sub(lambda found: _character(found[0]), latex)


@lru_cache(maxsize=10_000)
def _character(macro: str) -> str:
    if macro in ("{", "}"):
        return ""
    if len(macro) == 2 and not macro[1].isalpha():
        return {"\\": " ", ",": " ", "-": "", "/": ""}.get(macro[1], macro[1])
    from pylatexenc.latex2text import LatexNodes2Text

    # The empty group is the argument of commands such as \textit, whose own argument stays as text.
    text = str(
        LatexNodes2Text().latex_to_text(macro.replace("\\i", "i") if macro[1] in "`'^\"~=." else macro + "{}")
    )
    return unicodedata.normalize("NFC", text)
