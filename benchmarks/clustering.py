"""Frontwatch's Leiden and fast greedy beside igraph's, on the graphs of a real window.

python -m benchmarks.clustering STORES
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import igraph
import numpy as np
from scipy import sparse

from benchmarks.corpora import loaded_store
from benchmarks.measure import markdown
from frontwatch.analytics.fronts.clustering import Scale
from frontwatch.analytics.fronts.settings import FrontSettings
from frontwatch.analytics.fronts.similarity import EQUATIONS, neighbourhood_cosine
from frontwatch.analytics.fronts.subgraph import citation_subgraph
from frontwatch.kernels.consensus import neighbour_graph
from frontwatch.kernels.fast_greedy import fast_greedy
from frontwatch.kernels.seeded_igraph import seeded_igraph
from frontwatch.steps.corpus import CorpusReader

CORPUS, YEARS = "archaeology", (2018, 2022)
THREADS = 2


def as_igraph(matrix):
    upper = sparse.triu(matrix).tocoo()
    ends = np.column_stack([upper.row, upper.col]).tolist()
    return igraph.Graph(matrix.shape[0], ends, edge_attrs={"weight": upper.data.tolist()})


def compare(job, graph, resolution, runs, ours, theirs):
    """A table's row. Building igraph's graph is not timed, and igraph scores both sides."""
    ours(0)  # compiles the kernels, or loads them
    seconds, qualities = [], []
    for cluster in (ours, theirs):
        started = time.perf_counter()
        with ThreadPoolExecutor(THREADS) as pool:
            found = list(pool.map(cluster, range(runs)))
        seconds.append(time.perf_counter() - started)
        qualities.append(np.mean([graph.modularity(list(each), "weight", resolution) for each in found]))
    return [
        job,
        f"{graph.ecount():,}",
        *(f"{time:.2f} s, {quality:.3f}" for time, quality in zip(seconds, qualities, strict=True)),
        f"{seconds[1] / seconds[0]:.1f}",
    ]


def leiden_row(window):
    similarity = neighbourhood_cosine(window)
    scale = Scale.of(int(similarity.linked.sum()), 1)
    own = neighbour_graph(similarity, scale.neighbours)
    graph = as_igraph(sparse.csr_array(own.links[::-1], (own.size, own.size)))

    def ours(seed):
        return own.leiden(scale.resolution, np.random.default_rng(seed))

    def theirs(seed):
        with seeded_igraph(seed):
            return graph.community_leiden("modularity", "weight", scale.resolution, n_iterations=1).membership

    return compare(f"Leiden, {scale.runs} runs", graph, scale.resolution, scale.runs, ours, theirs)


def greedy_row(window):
    pairs = EQUATIONS[FrontSettings().similarity](window)
    graph = as_igraph(pairs)

    def theirs(_):
        return graph.community_fastgreedy("weight").as_clustering().membership

    return compare("Fast greedy", graph, 1, 1, lambda _: fast_greedy(pairs), theirs)


def main(folder):
    with loaded_store(folder, CORPUS) as store:
        corpus = CorpusReader(store).read("references")
    window, _ = citation_subgraph(corpus.graph, corpus.span(*YEARS))
    print(f"{window.size:,} papers of {CORPUS}, {YEARS[0]}-{YEARS[1]}. Cells are time and modularity.\n")
    header = ["algorithm", "links", "Frontwatch", f"igraph {igraph.__version__}", "times as fast"]
    print(markdown(header, [leiden_row(window), greedy_row(window)]))


if __name__ == "__main__":
    main(sys.argv[1])
