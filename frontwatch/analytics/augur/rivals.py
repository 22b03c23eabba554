"""The four community detection algorithms that the thesis compares ACPM with (section 5.4)."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from frontwatch.analytics.augur.areas import topics_of_links
from frontwatch.analytics.augur.cliques import TriangleFinder, percolate
from frontwatch.analytics.augur.network import Links
from frontwatch.errors import NotEnoughDataError
from frontwatch.kernels.arrays import Floats, Integers, rows_as_sets
from frontwatch.kernels.fast_greedy import fast_greedy as greedy_merges
from frontwatch.kernels.matrices import membership

_ARPACK_ITERATIONS = 30_000
_FALLBACK_MEMBERS = 25
_ELBOW_COUNTS = range(5, 201, 5)
_MOST_ITERATIONS = 300
_TOLERANCE = 1e-8
# Memberships often converge on 1/c itself, where what is left above it is not a signal.
_ABOVE_CHANCE = 1.001


def clique_percolation(links: Links) -> list[Integers]:
    """The topics of each largest set of triangles that are joined through shared links."""
    leader, triangles = np.arange(len(links)), np.zeros(len(links), np.int64)
    percolate(TriangleFinder.of(links), leader, triangles)
    while (leader != leader[leader]).any():
        leader = leader[leader]
    used = np.flatnonzero(triangles)
    roots, community = np.unique(leader[used], return_inverse=True)
    communities = sparse.csr_array(
        (np.ones(len(used), np.int32), (community, used)), (len(roots), len(links))
    )
    return rows_as_sets(topics_of_links(communities, links))


def fast_greedy(links: Links) -> list[Integers]:
    """Clauset, Newman and Moore's communities, cut at the best modularity."""
    topics, paces = _adjacency(links)
    return [topics[members] for members in rows_as_sets(membership(greedy_merges(paces)).T.tocsr())]


def leading_eigenvector(links: Links, seed: int) -> list[Integers]:
    """Newman's communities, split by the leading eigenvector of the modularity matrix."""
    import igraph

    from frontwatch.kernels.seeded_igraph import seeded_igraph

    topics, ends = _compact(links)
    graph = igraph.Graph(len(topics), ends.tolist(), edge_attrs={"pace": links.pace.tolist()})
    options = igraph.ARPACKOptions()
    options.maxiter = _ARPACK_ITERATIONS
    try:
        with seeded_igraph(seed):
            communities = graph.community_leading_eigenvector(weights="pace", arpack_options=options)
    except igraph.InternalError as error:
        raise NotEnoughDataError(
            "The leading eigenvector of this network does not converge. Try another --seed or --method."
        ) from error
    return [topics[members] for members in communities]


def fuzzy_c_means(links: Links, clusters: int | None, fuzziness: float, seed: int) -> list[Integers]:
    """Bezdek's clusters of the adjacency matrix's rows; with no number of `clusters`, the elbow's (Code 9).

    A cluster holds the topics whose membership is above chance, or else its 25 likeliest.
    """
    topics, points = _adjacency(links)
    if clusters is None:
        counts = [count for count in _ELBOW_COUNTS if count <= len(topics)] or [len(topics)]
        errors = [fuzzy_memberships(points, count, fuzziness, seed)[1] for count in counts]
        clusters = counts[elbow(np.array(errors))]
    memberships, _ = fuzzy_memberships(points, min(clusters, len(topics)), fuzziness, seed)
    communities = []
    for column in memberships.T:
        members = np.flatnonzero(column > _ABOVE_CHANCE / memberships.shape[1])
        if not len(members):
            members = np.argsort(-column.round(12), kind="stable")[:_FALLBACK_MEMBERS]
        communities.append(topics[members])
    return communities


def fuzzy_memberships(
    points: sparse.csr_array, clusters: int, fuzziness: float, seed: int
) -> tuple[Floats, float]:
    """Points x clusters memberships and their weighted squared error, from a start at random points."""
    centres = points[np.random.default_rng(seed).choice(points.shape[0], clusters, replace=False)].T.toarray()
    lengths = points.multiply(points).sum(axis=1)[:, None]
    error = np.inf
    for _ in range(_MOST_ITERATIONS):
        squared = np.maximum(lengths - 2 * (points @ centres) + (centres**2).sum(axis=0), 1e-30)
        closeness = (squared.min(axis=1, keepdims=True) / squared) ** (1 / (fuzziness - 1))
        memberships = closeness / closeness.sum(axis=1, keepdims=True)
        weights = memberships**fuzziness
        last_error, error = error, float((weights * squared).sum())
        if last_error - error <= _TOLERANCE * error:
            break
        centres = points.T @ weights / np.maximum(weights.sum(axis=0), 1e-300)
    return memberships, error


def elbow(errors: Floats) -> int:
    """The place where a falling curve lies furthest below the line between its ends."""
    return int(np.argmax(np.linspace(errors[0], errors[-1], len(errors)) - errors))


def _compact(links: Links) -> tuple[Integers, Integers]:
    """The topics that have links, and the links renumbered over them: absent topics must have no say."""
    topics, ends = np.unique(np.column_stack([links.source, links.target]), return_inverse=True)
    return topics, ends.reshape(-1, 2)


def _adjacency(links: Links) -> tuple[Integers, sparse.csr_array]:
    """The topics that have links, and the symmetric matrix of their paces."""
    topics, ends = _compact(links)
    upper = sparse.csr_array((links.pace, (ends[:, 0], ends[:, 1])), (len(topics), len(topics)))
    return topics, (upper + upper.T).tocsr()
