"""A window's papers with everything they cite and everything that cites them."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from frontwatch.analytics.fronts.matrices import ones_where, without_diagonal
from frontwatch.analytics.topic_corpus import Integers, incidence


@dataclass(frozen=True, eq=False)
class Subgraph:
    """Matrices of ones, papers x works. The first works are the papers themselves."""

    references: sparse.csr_array
    citers: sparse.csr_array

    @property
    def size(self) -> int:
        return int(self.references.shape[0])

    @property
    def direct(self) -> sparse.csr_array:
        """Citing x cited, among the window's own papers."""
        return self.references[:, : self.size]

    @property
    def in_degree(self) -> Integers:
        return np.diff(self.citers.indptr)

    @property
    def out_degree(self) -> Integers:
        return np.diff(self.references.indptr)


def citation_subgraph(
    papers: pl.Series, references: pl.DataFrame, citers: pl.DataFrame
) -> tuple[Subgraph, pl.Series]:
    """The subgraph and its works' ids, from tables of (paper, work it cites) and (paper, work citing it).

    Each link counts once, and a paper never cites itself. Outside works are ordered by which papers they
    touch, so not even rounding depends on the order of rows or on what a work's id is.

    >>> references = pl.DataFrame({"paper": ["a", "b", "b"], "work": ["x", "x", "a"]})
    >>> graph, works = citation_subgraph(pl.Series(["a", "b"]), references, pl.DataFrame([["a"], ["b"]]))
    >>> works.to_list(), graph.references.toarray().tolist()
    (['a', 'b', 'x'], [[0, 0, 1], [1, 0, 1]])
    """
    works = pl.concat([papers, references[:, 1].cast(str), citers[:, 1].cast(str)]).unique(
        maintain_order=True
    )
    sides = [without_diagonal(ones_where(incidence(links, papers, works))) for links in (references, citers)]
    marks = np.random.default_rng(0).integers(2**40, size=(2, len(papers)))
    signature = sides[0].T @ marks[0] + sides[1].T @ marks[1]
    order = np.concatenate([np.arange(len(papers)), len(papers) + np.argsort(signature[len(papers) :])])
    return Subgraph(*(side[:, order].sorted_indices() for side in sides)), works.gather(order)
