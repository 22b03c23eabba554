"""Many Leiden runs, the clustering on which they agree, and how steadily each cluster turns up in them."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from frontwatch.analytics.fronts.leiden import Labels, adjacency, leiden, renumbered
from frontwatch.analytics.fronts.matrices import membership, reciprocal, row_of_entries, scaled, scaled_rows
from frontwatch.analytics.fronts.product import Product
from frontwatch.analytics.topic_corpus import Floats

# Pieces are clusters at this many times the resolution: small enough to lie within one front each.
_PIECE_RESOLUTION = 8
# Two pieces belong together if the runs put this share of their pairs of papers together.
_AGREEMENT = 0.3
_VOTES = 2


def neighbour_graph(similarity: Product, neighbours: int) -> sparse.csr_array:
    """A symmetric graph in which every paper spreads a weight of one over its nearest neighbours."""
    nearest = similarity.nearest(neighbours)
    shares = scaled_rows(nearest, reciprocal(nearest.sum(axis=1))).astype(np.float32)
    return shares + shares.T


def leiden_runs(
    graph: sparse.csr_array, resolutions: Sequence[float], rng: np.random.Generator
) -> list[Labels]:
    """One clustering by modularity for each resolution. Papers without links are in no cluster."""
    links, strength = adjacency(graph), graph.sum(axis=1).astype(float)
    runs = (leiden(links, strength, resolution / (strength.sum() or 1), rng) for resolution in resolutions)
    return [renumbered(np.where(strength > 0, labels, -1)) for labels in runs]


def consensus(
    graph: sparse.csr_array, runs: Sequence[Labels], resolution: float, rng: np.random.Generator
) -> Labels:
    """The clustering nearest to all the runs, found without listing pairs of papers.

    Small pieces of the graph are joined where the runs mostly join them. Then each paper goes to the
    cluster whose members it was most often with.
    """
    together = Product.of_rows(sparse.hstack([membership(labels) for labels in runs], format="csr"))
    (pieces,) = leiden_runs(graph, [resolution * _PIECE_RESOLUTION], rng)
    in_piece = membership(pieces)
    piece_runs = together.right @ in_piece
    agreement = (piece_runs.T @ piece_runs).tocsr() / len(runs)
    agreement.data[agreement.indices == row_of_entries(agreement)] = 0
    agreement.eliminate_zeros()
    joined = leiden(adjacency(agreement), in_piece.sum(axis=0), _AGREEMENT, rng)
    labels = np.append(joined, np.int32(-1))[pieces]
    for _ in range(_VOTES):
        labels = reassigned(together, labels)
    return labels


def reassigned(similarity: Product, labels: Labels, margin: float = 1.0) -> Labels:
    """Each paper moved to the nearest other cluster, if that is over `margin` times as near as its own."""
    own, rival, to_rival = similarity.affinity(labels)
    return renumbered(np.where(to_rival > margin * own, rival, labels))


def stability(labels: Labels, runs: Sequence[Labels]) -> Floats:
    """Each cluster's Jaccard overlap with its best match in a run, averaged over the runs."""
    members = membership(labels).T.tocsr()
    sizes, best = members.sum(axis=1), []
    for run in runs:
        shared = members @ membership(run, len(run))
        union = sizes[row_of_entries(shared)] + np.bincount(run + 1)[shared.indices + 1] - shared.data
        best.append(scaled(shared, 1 / union).max(axis=1).toarray())
    return np.asarray(np.mean(best, axis=0))


def modularity(graph: sparse.csr_array, labels: Labels) -> float:
    """The share of weight inside clusters, less what chance would put there."""
    members = membership(labels)
    inside = (members.T @ graph).multiply(members.T).sum()
    strength = graph.sum(axis=1).astype(float)
    total = strength.sum() or 1.0
    return float(inside / total - ((members.T @ strength / total) ** 2).sum())
