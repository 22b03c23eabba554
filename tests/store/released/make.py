"""Make the small store and dump that every later release must open. Run it once for each new format.

python -m tests.store.released.make
"""

import tarfile
import tempfile
from pathlib import Path

import frontwatch
from frontwatch.store.schema import FORMAT_VERSION

FOLDER = Path(__file__).parent


def main():
    table = frontwatch.generate_corpus(130, references=4).table.drop("abstract")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # Later releases load the held-back papers into the old store, and everything into a new one.
        table.head(120).write_parquet(folder / "loaded.parquet")
        table.slice(120).write_parquet(folder / "later.parquet")
        with frontwatch.open_store(folder / "store.lbdb") as store:
            frontwatch.load(store, folder / "loaded.parquet")
            frontwatch.find_fronts(store)
            frontwatch.dump(store, folder / "dump")
        with tarfile.open(FOLDER / f"format-{FORMAT_VERSION}.tar.xz", "w:xz") as archive:
            for name in ("store.lbdb", "dump", "loaded.parquet", "later.parquet"):
                archive.add(folder / name, name)


if __name__ == "__main__":
    main()
