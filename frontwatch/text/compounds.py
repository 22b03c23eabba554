"""Words that authors write solid, with a hyphen or apart."""

import polars as pl

# With a hyphen these are prefixes. Before a space, they may be words.
_PREFIXES = """
    anti auto bi bio co cyber de eco geo hyper inter intra macro meta micro nano neuro palaeo paleo photo post
    pre pseudo re sub super ultra un
"""
# These are never words of their own, so a space after them is a hyphen too.
_BOUND_PREFIXES = """
    non multi semi acousto aero agro archaeo archeo astro cardio cerebro chemo chrono cryo cyto dendro electro
    ethno ferro gastro glyco hetero histo hydro hypo immuno infra litho magneto mechano meso morpho myo opto
    osteo pharmaco physico phyto piezo psycho socio spatio spectro tele thermo tribo visco visuo
"""
# After one of these, "aids" is a plural and no disease.
_AID_KINDS = """
    communication decision diagnostic digestive finding hearing job learning memory mobility navigation
    navigational processing sintering sleep teaching technical training travel vision visual walking
"""

# In running text, shorter words meet by accident: "car go".
SHORTEST_SOLID = 7

# Two letters begin too many words that have no prefix.
_LONG_PREFIX = "|".join(prefix for prefix in _PREFIXES.split() if len(prefix) > 2)
_HYPHENATED = rf"(?i)\b({'|'.join(_PREFIXES.split())})[-‐–](\p{{L}}{{3}})"
# Without their hyphen these are other words.
_NEEDS_HYPHEN = r"(?i)\b(re|un)[-‐–](creat|sign|cover|form|sort|ioni[sz])"
# Without their spaces these are other terms: "CO oxidation", "in formation", "1 2 diol".
_NEEDS_SPACE = r"\b(?:a|an|co|in|re|the|un) |\d \d|\b[ivx]+ [ivx]+\b"
# A text with none of these words has nothing for `join_prefixes` to do.
JOINED_ACROSS_SPACES = [*_BOUND_PREFIXES.split(), "aids"]
_BOUND = rf"\b({'|'.join(_BOUND_PREFIXES.split())}) (\p{{L}})"
_AIDS = rf"\b({'|'.join(_AID_KINDS.split())}) aids\b"


def join_hyphenated(texts: pl.Series) -> pl.Series:
    """Write "Photo-identification" as "Photoidentification"."""
    return texts.str.replace_all(_NEEDS_HYPHEN, "${1} ${2}").str.replace_all(_HYPHENATED, "${1}${2}")


def join_prefixes(texts: pl.Series) -> pl.Series:
    """In normalised text, write "non rigid" as "nonrigid", and "hearing aids" as "hearing aid"."""
    return texts.str.replace_all(_BOUND, "${1}${2}").str.replace_all(_AIDS, "${1} aid")


def solid_form(term: pl.Expr, shortest: int = SHORTEST_SOLID) -> pl.Expr:
    """What the terms share that differ only in their spaces, such as "use wear" and "usewear"."""
    solid = term.str.replace_all(" ", "", literal=True)
    return (
        pl.when((solid.str.len_chars() < shortest) | term.str.contains(_NEEDS_SPACE))
        .then(term)
        .otherwise(solid)
    )


def solid(term: pl.Expr) -> pl.Expr:
    """A term with "meta learning" written as its hyphenated form reads: "metalearning"."""
    return term.str.replace_all(rf"\b({_LONG_PREFIX}) (\p{{Ll}}{{3}})", "${1}${2}")


def apart(term: pl.Expr) -> pl.Expr:
    """The reverse of `solid`. Where the prefix is none, as in "sub ject", no text has the result."""
    return term.str.replace_all(rf"\b({_LONG_PREFIX})(\p{{Ll}}{{3}})", "${1} ${2}")
