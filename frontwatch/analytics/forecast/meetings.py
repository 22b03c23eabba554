"""Rising subjects that have never shared a paper, but keep the same company."""

from __future__ import annotations

import numpy as np
import polars as pl
from scipy import sparse

from frontwatch.analytics.forecast.choice import Choice
from frontwatch.kernels.matrices import only_entries, reciprocal, scaled, unit_rows
from frontwatch.text.mentions import having

_MOST_SUBJECTS, _MOST_PAIRS = 200, 100
# Two names for one thing keep nearly the same company, and never meet because one name is enough.
_SYNONYM_COSINE = 0.35
_STEM, _PAPERS_AT_ONCE = 5, 100_000


def likely_meetings(choice: Choice) -> pl.DataFrame:
    """Terms as `source` and `target`. Their `score` is the cosine of the phrases on their recent papers."""
    window = choice.window
    rows = np.flatnonzero(choice.is_subject & (choice.subject >= 0.5))
    rows = np.sort(rows[np.argsort(-choice.evidence.recent[rows], kind="stable")[:_MOST_SUBJECTS]])
    known, own = np.flatnonzero(window.known), choice.evidence.papers[rows]
    company = sparse.csr_array((len(rows), len(known)), dtype=np.int32)
    for start in range(window.recent_rows.start, window.recent_rows.stop, _PAPERS_AT_ONCE):
        part = slice(start, min(start + _PAPERS_AT_ONCE, window.recent_rows.stop))
        company += own[:, part] @ having(window.uses(known, part), window.source)
    # Each paper in common counts by how little of the phrase is elsewhere. A single one may be an accident.
    company = only_entries(company, company.data > 1)
    profiles = unit_rows(scaled(company, reciprocal(window.recent[known])[company.indices] ** 0.75))
    cosines = (profiles @ profiles.T).toarray().round(4)

    papers = window.mentions.papers_of(choice.variants(rows))[:, : window.span.stop]
    strangers = np.triu(((papers @ papers.T).toarray() == 0) & (cosines > 0) & (cosines < _SYNONYM_COSINE), 1)
    terms = [choice.terms[row] for row in rows]
    stems = [{word[:_STEM] for word in term.split()} for term in terms]
    pairs = [
        (terms[a], terms[b], cosines[a, b]) for a, b in np.argwhere(strangers) if not stems[a] & stems[b]
    ]
    table = pl.DataFrame(pairs, {"source": str, "target": str, "score": float}, orient="row")
    return table.sort(-pl.col("score"), "source", "target").head(_MOST_PAIRS)
