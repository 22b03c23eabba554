"""How the report writes numbers and names. A missing number is a dash."""

from collections.abc import Callable, Sequence
from itertools import groupby
from string import capwords
from typing import Any

from frontwatch.phrasing import counted, sentence

MISSING = "–"
_SPARK_WIDTH, _SPARK_HEIGHT = 48, 16
_LONGEST_ACRONYM = 9
_SMALL_WORDS = ("and", "for", "in", "of", "on", "the")


def number(value: float | None, form: str = ",") -> str:
    """The value in a format, with a true minus sign.

    >>> number(12345), number(-0.126, "+.2f"), number(None)
    ('12,345', '−0.13', '–')
    """
    return MISSING if value is None else format(value, form).replace("-", "−")


def percent(share: float | None) -> str:
    """A share in whole percent, never rounded to none or all unless it is.

    >>> [percent(share) for share in (0, 0.002, 0.4, 0.998, 1)]
    ['0%', '<1%', '40%', '>99%', '100%']
    """
    if share is not None and 0 < share < 0.005:
        return "<1%"
    return ">99%" if share is not None and 0.995 <= share < 1 else number(share, ".0%")


def span(years: Sequence[int]) -> str:
    """A first and a last year, or the one year."""
    return "–".join(map(str, dict.fromkeys(years)))


def venue_name(name: str) -> str:
    """The name without the capitals in which some databases write it all. A short one may be an acronym.

    >>> venue_name("JOURNAL OF FIELD ECOLOGY"), venue_name("AISTATS")
    ('Journal of Field Ecology', 'AISTATS')
    """
    if not name.isupper() or len(name) <= _LONGEST_ACRONYM:
        return name
    first, *others = capwords(name).split(" ")
    return " ".join([first, *(word.lower() if word.lower() in _SMALL_WORDS else word for word in others)])


def setting(value: Any) -> str:
    """A parameter as plain text. The keys of a mapping that share a value are listed together.

    >>> setting({"2019": ["title"], "2020": ["title"], "2021": ["title", "abstract"]})
    '2019, 2020: title; 2021: title, abstract'
    """
    if isinstance(value, dict):
        runs = groupby(value, key=lambda key: setting(value[key]))
        return "; ".join(f"{', '.join(keys)}: {shared}" for shared, keys in runs)
    return ", ".join(map(setting, value)) if isinstance(value, list) else str(value)


def spark_points(values: Sequence[float]) -> str:
    """The points of a small line that runs from zero to the highest value."""
    top, step = max(values) or 1, _SPARK_WIDTH / (len(values) - 1)
    return " ".join(
        f"{place * step:.0f},{_SPARK_HEIGHT * (1 - value / top):.1f}" for place, value in enumerate(values)
    )


FILTERS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (number, percent, counted, span, sentence, venue_name, setting, spark_points)
}
