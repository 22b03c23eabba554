"""BibTeX as databases write it: with spaces in field names, repeated fields and braces that do not pair."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from frontwatch.loaders.formats.layout import MAX_FIELD_BYTES, BadExportError, column_key, truncated

_MAX_OVERHEAD = 5
_ENTRY = re.compile(r"(?:^|(?<=\}))[ \t\ufeff]*+@([A-Za-z][\w ]{0,30})[{(]", re.M)
_NEXT_ENTRY = re.compile(r"\n[ \t]*+@[A-Za-z]\w{0,30} ?\{[^\n=]{0,200},")
_KEY = re.compile(r"[^,=}]*+(?:,|(?=\}))")
_NAME = re.compile(r"(?:[\s,]|%.*)*+(?:([^=\n{}\"@]{1,80}+)=\s*+|[})])")
_BARE = re.compile(r"[^\s,#{}\")]*")
_BRACE = re.compile(r'[{}"]')
_AFTER_VALUE = re.compile(r"\s*+(?:(#)\s*+|(?=[,)%]|\}\s*+(?:[^,}\s]|\Z)|\}\s*+,\s*+(?:@|\Z)))")
_VALUE_ENDS_LINE = re.compile(r"\}(?=,[ \t]*+\n[^=\n{}]{1,80}+=\s*+\{|,?\s*+(?<=\n)\}[ \t]*+(?:\n|\Z))")
_FIELD_KEY = lru_cache(maxsize=1000)(column_key)


class Parser:
    """Gives each entry's line and fields, with its `entrytype` and with @string macros filled in."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._macros: dict[str, str] = {}
        self._position = 0
        self._line = 1
        self._limit = -1  # where the next entry starts a line; no value runs past it
        # Macros and repairs could otherwise take time and memory out of all proportion to the file.
        self._expansion_left = self._rescanning_left = MAX_FIELD_BYTES + _MAX_OVERHEAD * len(text)

    def entries(self) -> Iterator[tuple[int, dict[str, str]]]:
        text, counted = self._text, 0
        while found := _ENTRY.search(text, self._position):
            self._line += text.count("\n", counted, found.start())
            counted, self._position = found.span()
            if self._limit < self._position:
                following = _NEXT_ENTRY.search(text, self._position)
                self._limit = following.start() if following else len(text)
            kind = found[1].strip().lower()
            if kind == "string":
                self._macros.update(self._fields())
            elif kind not in ("comment", "preamble"):
                self._take(_KEY)
                yield self._line, self._fields() | {"entrytype": kind}

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._position, self._limit):
            self._position = found.end()
        return found

    def _fields(self) -> dict[str, str]:
        fields: dict[str, str] = {}
        while name := self._take(_NAME):
            if name[1] is None:
                return fields
            fields.setdefault(_FIELD_KEY(name[1]), self._value())
        raise self._unclosed()

    def _value(self) -> str:
        start, parts = self._position, []
        while (part := self._part()) is not None and (after := self._take(_AFTER_VALUE)):
            parts.append(part)
            if not after[1]:  # no # follows
                return "".join(parts)
        # Its braces do not pair, so trust the layout: the value ends the line before the next field.
        last = _VALUE_ENDS_LINE.search(self._text, start, self._limit)
        self._rescanning_left -= self._limit - start
        if not last or self._text[start] != "{" or self._rescanning_left < 0:
            raise self._unclosed()
        self._position = last.end()
        return self._text[start + 1 : last.start()]

    def _part(self) -> str | None:
        if self._text.startswith(("{", '"'), self._position):
            return self._delimited()
        word = bare[0] if (bare := self._take(_BARE)) else ""
        value = self._macros.get(_FIELD_KEY(word), word)
        self._expansion_left -= len(value)
        if self._expansion_left < 0:
            raise BadExportError(
                f"macros at line {self._line} expand past the limit of {_MAX_OVERHEAD} times the file's size."
            )
        return value

    def _delimited(self) -> str | None:
        text, start = self._text, self._position + 1
        closer = "}" if text[self._position] == "{" else '"'
        end = text.find(closer, start, self._limit)
        # Most values hold no braces, and `find` is far faster than a pattern.
        if end >= 0 and text[end - 1] != "\\" and "{" not in (value := text[start:end]) and "}" not in value:
            self._position = end + 1
            return value
        depth = 0
        for mark in _BRACE.finditer(text, start, self._limit):
            if text[mark.start() - 1] == "\\":
                continue
            if depth == 0 and mark[0] == closer:
                self._position = mark.end()
                return text[start : mark.start()]
            depth += (mark[0] == "{") - (mark[0] == "}")
        return None

    def _unclosed(self) -> BadExportError:
        return truncated(f"the entry at line {self._line} is not closed, or lacks a comma or brace")
