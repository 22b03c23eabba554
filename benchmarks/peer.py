"""The fastest peer's job: metaknowledge loads, matches references and couples; networkx clusters.

Usage: python -m benchmarks.peer FOLDER, where FOLDER holds Web of Science plain text, not compressed.
"""

import sys
import time

import metaknowledge
import networkx as nx


def main(folder):
    clock = time.perf_counter()

    def lap(step):
        nonlocal clock
        print(f"{step}: {time.perf_counter() - clock:.1f} s", flush=True)
        clock = time.perf_counter()

    metaknowledge.VERBOSE_MODE = False
    records = metaknowledge.RecordCollection(folder)
    lap(f"load {len(records):,} records")
    links = records.networkCitation(coreOnly=True).number_of_edges()
    lap(f"match {links:,} citations")
    coupling = records.networkBibCoupling()
    lap(f"couple {coupling.number_of_edges():,} pairs")
    clusters = nx.community.louvain_communities(coupling, seed=1)
    lap(f"find {len(clusters):,} clusters")


if __name__ == "__main__":
    main(sys.argv[1])
