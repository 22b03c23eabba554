"""Time ACPM with merging on generated heavy-tailed networks, and against the literal algorithm.

python -m benchmarks.acpm [thesis] [300k] [3m]
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import psutil

from frontwatch.analytics.augur.acpm import acpm
from frontwatch.analytics.augur.cliques import TriangleFinder, percolate
from frontwatch.analytics.augur.network import Links
from tests.augur import literal

# Topics, links, and the exponent of the topics' popularity by rank.
NETWORKS = {"thesis": (9_865, 99_660, 0.7), "300k": (15_000, 300_000, 0.8), "3m": (24_000, 3_000_000, 0.71)}


def heavy_tailed(topics, links, exponent, seed=1):
    """Links whose ends are drawn by Zipf's law, with log-normal paces."""
    rng = np.random.default_rng(seed)
    popularity = rng.permutation(np.arange(1, topics + 1) ** -exponent)
    ends = np.sort(rng.choice(topics, (2 * links, 2), p=popularity / popularity.sum()), axis=1)
    keys = np.unique(ends[ends[:, 0] != ends[:, 1]] @ [topics, 1])
    source, target = np.divmod(np.sort(rng.choice(keys, links, replace=False)), topics)
    return Links(source, target, rng.lognormal(-5, 1, links), np.full(links, 3))


def timed(work):
    wall, cpu = time.perf_counter(), time.process_time()
    return work(), time.perf_counter() - wall, time.process_time() - cpu


def peak_megabytes():
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def measure(name):
    acpm(heavy_tailed(50, 200, 0.5))  # compiles the kernels, or loads them
    links = heavy_tailed(*NETWORKS[name])
    areas, wall, cpu = timed(lambda: acpm(links))
    memory = peak_megabytes()
    triangles = np.zeros(len(links), np.int64)
    percolate(TriangleFinder.of(links), np.arange(len(links)), triangles)
    print(
        f"{name}: {len(links):,} links, {triangles.sum() // 3:,} triangles, {len(areas):,} areas "
        f"in {wall:.2f} s ({cpu:.2f} s CPU), peak {memory:,.0f} MB"
    )
    if name == "thesis":
        ends = zip(links.source.tolist(), links.target.tolist(), strict=True)
        paces = dict(zip(ends, links.pace.tolist(), strict=True))
        expected, slow_wall, slow_cpu = timed(lambda: literal.acpm(paces))
        assert literal.plain(areas) == [area[:2] for area in expected]
        print(f"  literal, same areas: {slow_wall:.1f} s, {slow_cpu / cpu:.0f} times the CPU")


if __name__ == "__main__":
    for name in sys.argv[1:] or NETWORKS:
        # A process each, so that peak memory is that network's own.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(measure, name).result()
