"""What stands between the spaces of titles and abstracts, without links and publishers' boilerplate."""

import polars as pl

from frontwatch.text.case import without_shouting
from frontwatch.text.normalise import normalise_words

_COPYRIGHT = r"(?:(?:crown )?copyright:?\s*(?:©|\(c\)|(?:19|20)\d\d)|©|\(c\)\s*(?:19|20)\d\d)"
_SENTENCE = r"[^.]{0,160}(?:\.\p{Lu}\.)?"  # to the full stop, or to the end of "B.V."
_LINKS = r"(?i)\b(?:https?|ftp):\S*|\S*(?://|www\.|\w@\w|\bdoi:|\b10\.\d{4,}/|\w\.(?:com|org|edu|io)\b)\S*"
# A notice that follows the text runs to its end; one that leads it is a sentence.
_CLOSING_NOTICE = rf"(?is)([.?!])\s*{_COPYRIGHT}.{{0,400}}$"
_NOTICES = (
    rf"(?i:{_COPYRIGHT}|(?-i:Published) by |this is an open.access article|this article is protected by"
    rf"|all rights reserved|psyc(?:info|article)s? database record){_SENTENCE}"
)
_MARKUP = r"\\[a-zA-Z]+|</?[a-z][a-z:]*>"
_NOTICE_SIGNS = ["©", "(c)", "copyright", "published by", "open access", "open-access", "rights reserved"]


def without_notices(texts: pl.Series) -> pl.Series:
    """Each text less any copyright line, and not in capitals."""
    texts = without_shouting(texts.cast(pl.String))
    suspect = texts.str.contains_any(_NOTICE_SIGNS, ascii_case_insensitive=True).arg_true()
    cleaned = texts.gather(suspect).str.replace(_CLOSING_NOTICE, "${1}").str.replace_all(_NOTICES, " . ")
    return texts.clone().scatter(suspect, cleaned)


def token_words(tokens: pl.Series) -> pl.Series:
    """The normalised words of each token. A link is read as punctuation."""
    plain = tokens.str.replace_all(_LINKS, ".").str.replace_all(_MARKUP, " ")
    return normalise_words(plain)
