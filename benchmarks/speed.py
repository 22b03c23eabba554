"""Time Frontwatch beside its fastest peer, on real and generated corpora, and print Markdown tables.

Usage: python -m benchmarks.speed [peer] [again] [start] [commands] [scale] [add] [hubs] [OPTIONS]
"""

import argparse
import gzip
import os
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks.corpora import CORPORA
from benchmarks.full_records import LATER_PAPERS
from benchmarks.measure import hardware, markdown, measure
from frontwatch.store.server import Server

ARCHAEOLOGY = CORPORA["archaeology"][0]
# Each command after the load: its words on the command line, and the same call in Python.
COMMANDS = {
    "fronts --method paper": "find_fronts(store, method='paper')",
    "fronts": "find_fronts(store)",
    "windows": "compare_windows(store)",
    "forecast --method augur": "forecast(store, method='augur')",
    "forecast": "forecast(store)",
    "topic network": "topic(store, 'network')",
    "overview": "overview(store)",
    "network authors": "save_network(frontwatch.span_network(store, 'authors'))",
    "backtest --method augur": "backtest(store, methods=['augur'])",
    "backtest": "backtest(store)",
    "dynamics": "dynamics(store)",
    "report": "write_report(store, 'report')",
    "export": "export(store, 'export')",
    "query current-fronts": "query(store, 'current-fronts')",
    "status": "status(store)",
    "audit": "audit(store)",
    "dump dump": "dump(store, 'dump')",
}
HUB_CORPUS = 150_000
MOST_ON_NEO4J = 300_000


class Workspace:
    """An empty store in a scratch folder, and the two ways to use it."""

    def __init__(self, folder, db):
        self.folder = folder
        self.env = os.environ | {"FRONTWATCH_DB": db, "FRONTWATCH_NEO4J_HOME": str(folder / "neo4j")}

    def cli(self, *words):
        return measure("-m", "frontwatch", *words, cwd=self.folder, env=self.env)

    def python(self, call):
        script = f"import frontwatch\nwith frontwatch.open_store() as store: frontwatch.{call}"
        return measure("-c", script, cwd=self.folder, env=self.env)


@contextmanager
def workspace(kind):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if kind == "embedded":
            yield Workspace(folder, str(folder / "graph.lbdb"))
            return
        server = Server(folder / "neo4j")
        try:
            yield Workspace(folder, server.start(port=0, http_port=0).address)
        finally:
            server.stop()


def generated(scratch, papers):
    """The folders of a generated corpus and of the newest papers, which are held back from it."""
    folder = scratch / str(papers)
    if not folder.exists():
        measure("-m", "benchmarks.full_records", papers, folder)
    return folder / "papers", folder / "later"


def peer(options, scratch):
    """The peer's own job on archaeology, and the whole run."""
    plain = scratch / "wos"
    plain.mkdir()
    for file in ARCHAEOLOGY.iterdir():
        (plain / file.stem).write_bytes(gzip.decompress(file.read_bytes()))
    theirs = measure("-m", "benchmarks.peer", plain)
    rows = [["metaknowledge and networkx: load, match, couple, cluster", theirs, "1", "1"]]

    def compare(job, ours):
        speed, memory = theirs.seconds / ours.seconds, ours.gigabytes / theirs.gigabytes
        rows.append([job, ours, f"{speed:.1f}", f"{memory:.2f}"])

    for kind in options.stores:
        with workspace(kind) as space:
            compare(f"`load`, then `fronts`, {kind}", space.cli("load", ARCHAEOLOGY) + space.cli("fronts"))
        with workspace(kind) as space:
            compare(f"`run`, {kind}", space.cli("run", ARCHAEOLOGY))
    return markdown(["job", "time, memory", "times as fast", "share of the peer's memory"], rows)


def start(options, scratch):
    """The commands that should feel instant: the median of five."""
    with workspace("embedded") as space:
        rows = [
            [f"`{words}`", sorted((space.cli(*words.split()) for _ in range(5)), key=lambda m: m.seconds)[2]]
            for words in ("--help", "demo", "status --db frontwatch-demo/demo.lbdb")
        ]
    return markdown(["command", "time, memory"], rows)


def again(options, scratch):
    """What follows a first `run` on archaeology."""
    jobs = {
        "`run`": ["run", ARCHAEOLOGY],
        "`run` again": ["run", ARCHAEOLOGY],
        "`fronts`": ["fronts"],
        "`forecast`": ["forecast"],
        "`topic`": ["topic", "machine learning"],
        "`overview`": ["overview"],
        "`overview` of other years": ["overview", "--from", 2015],
        "`run`, up to an earlier year": ["run", ARCHAEOLOGY, "--last-year", 2022],
        "`changes`": ["changes"],
    }
    columns = []
    for kind in options.stores:
        with workspace(kind) as space:
            columns.append([space.cli(*words) for words in jobs.values()])
    return markdown(["command", *options.stores], zip(jobs, *columns, strict=True))


def commands(options, scratch):
    """Every command, through each interface, on each store."""
    tables = []
    for name in options.corpora:
        corpus, ontology = CORPORA[name] if name in CORPORA else (generated(scratch, int(name))[0], None)
        steps = (
            {f"ontology load {ontology.name}": f"load_ontology(store, '{ontology.name}')"} if ontology else {}
        )
        steps |= {f"load {corpus.name}": f"load(store, '{corpus.name}')"} | COMMANDS
        columns = {}
        for kind in options.stores:
            for interface in options.interfaces:
                with workspace(kind) as space:
                    for path in filter(None, (corpus, ontology)):
                        (space.folder / path.name).symlink_to(path)
                    columns[f"{kind}, {interface}"] = [
                        _unless_refused(space, interface, words, call) for words, call in steps.items()
                    ]
        rows = zip((f"`{words}`" for words in steps), *columns.values(), strict=True)
        tables.append(markdown([name, *columns], rows))
    return "\n\n".join(tables)


def _unless_refused(space, interface, words, call):
    started = time.perf_counter()
    try:
        return space.cli(*words.split()) if interface == "CLI" else space.python(call)
    except RuntimeError as error:
        # A corpus may rule a command out, such as the published fronts method where no paper cites.
        if any(sign in str(error) for sign in ("\nError: ", "frontwatch.errors.")):
            return f"refused in {time.perf_counter() - started:.1f} s"
        raise


def scale(options, scratch):
    """The whole run on generated corpora."""
    rows = []
    for kind in options.stores:
        before = None
        for papers in options.papers:
            if kind == "embedded" or papers <= MOST_ON_NEO4J:
                with workspace(kind) as space:
                    run = space.cli("run", generated(scratch, papers)[0])
                rows.append(
                    [kind, f"{papers:,}", run, f"{run.seconds / before.seconds:.1f}" if before else ""]
                )
                before = run
    return markdown(["store", "papers", "`run`", "times the row above"], rows)


def add(options, scratch):
    """A small load after a large one."""
    rows = []
    for kind in options.stores:
        with workspace(kind) as space:
            first, second = (space.cli("load", file) for file in generated(scratch, MOST_ON_NEO4J))
        rows.append([kind, first, second, f"{second.seconds / first.seconds:.3f}"])
    return markdown(["store", f"{MOST_ON_NEO4J:,} papers", f"{LATER_PAPERS} more", "share of the time"], rows)


def hubs(options, scratch):
    """The whole run on generated papers, with and without hubs."""
    plain, crowded = generated(scratch, HUB_CORPUS)[0], scratch / "hubs.parquet"
    measure("-m", "benchmarks.hubs", plain, crowded)
    rows = []
    for name, corpus in {"as generated": plain, "with hubs": crowded}.items():
        with workspace("embedded") as space:
            run = space.cli("run", corpus)
            rows.append([name, run, _unless_refused(space, "CLI", "fronts --method paper", "")])
    return markdown([f"{HUB_CORPUS:,} papers", "`run`", "`fronts --method paper`"], rows)


def main():
    suites = {suite.__name__: suite for suite in (peer, again, start, commands, scale, add, hubs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=list(suites), help=", ".join(suites))
    parser.add_argument("--stores", nargs="+", default=["embedded", "neo4j"], choices=["embedded", "neo4j"])
    parser.add_argument("--interfaces", nargs="+", default=["CLI", "Python"], choices=["CLI", "Python"])
    parser.add_argument(
        "--corpora", nargs="+", default=[*CORPORA, "30000"], help="names, or sizes to generate"
    )
    parser.add_argument("--papers", nargs="+", type=int, default=[30_000, 300_000, 3_000_000])
    options = parser.parse_args()
    print(hardware())
    # The first run after an install compiles the numba kernels, once.
    with workspace("embedded") as space:
        space.cli("demo")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.suites:
            print(f"\n{suites[name].__doc__}\n\n{suites[name](options, Path(scratch))}", flush=True)


if __name__ == "__main__":
    main()
