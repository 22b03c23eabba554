"""Time each export format, in records a second: reading alone, and a whole load into a new embedded store.

python -m benchmarks.formats [--records 10000] [--read-only]

The real samples are small, so one of each format is repeated, in files of about 500 records. Before loading,
the repeats' ids, DOIs and titles are made to differ; their authors and references stay the same, which
makes matching them cheaper than in a real corpus.
"""

import argparse
import csv
import math
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import polars as pl

import frontwatch
from benchmarks.corpora import DATA
from frontwatch.loaders.read import read_exports

BIBLIOMETRIX_RECORDS_A_SECOND = 230
RECORDS_A_FILE = 500


def largest_samples():
    """For each format, the sample with most references, or else most records, and its number of records."""
    lines = (DATA / "exports" / "MANIFEST.tsv").read_text("utf-8").splitlines()
    entries = sorted(
        csv.DictReader(lines, delimiter="\t"),
        key=lambda entry: (int(entry["total_references"]), int(entry["records"])),
    )
    return {entry["format"]: (DATA / "exports" / entry["file"], int(entry["records"])) for entry in entries}


def repeated(content, times):
    """One file that holds the records of `content` several times."""
    if b"</PubmedArticleSet>" in content:
        start, end = content.index(b"<PubmedArticle>"), content.rindex(b"</PubmedArticleSet>")
        return content[:start] + content[start:end] * times + content[end:]
    if content.startswith(b"{") and b"}\n{" not in content:
        return b"[" + b",".join([content] * times) + b"]"
    return content * times


def made_distinct(reading, sample_size):
    copy = (pl.int_range(pl.len()) // sample_size).cast(pl.String).str.zfill(4)
    records = reading.records.with_columns(
        pl.col("source_id", "doi", "title") + copy,
        ids=pl.concat_list(pl.col("ids").list.first() + copy).list.drop_nulls(),
    )
    return replace(reading, records=records)


def timed(work):
    wall, cpu = time.perf_counter(), time.process_time()
    outcome = work()
    return outcome, time.perf_counter() - wall, time.process_time() - cpu


def load_seconds(reading, db):
    with frontwatch.open_store(db) as store:
        return timed(lambda: frontwatch.load(store, reading))[1:]


def measure(sample, sample_size, wanted, read_only):
    times = 1 if sample.suffix == ".xls" else max(1, RECORDS_A_FILE // sample_size)
    content = repeated(sample.read_bytes(), times)
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, str(copy)) for copy in range(math.ceil(wanted / (sample_size * times)))]
        for file in files:
            file.write_bytes(content)
        read_exports([sample])  # so that imports are not timed
        reading, wall, cpu = timed(lambda: read_exports(files))
        count = reading.records.height
        row = {"records": count, "read/s": round(count / wall), "read/CPU s": round(count / cpu)}
        if not read_only:
            more_wall, more_cpu = load_seconds(made_distinct(reading, sample_size), Path(scratch, "store"))
            rate = count / (wall + more_wall)
            row |= {"load/s": round(rate), "load/CPU s": round(count / (cpu + more_cpu))}
            row["times bibliometrix"] = round(rate / BIBLIOMETRIX_RECORDS_A_SECOND, 1)
        return row


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--records", type=int, default=10000)
    parser.add_argument("--read-only", action="store_true")
    options = parser.parse_args()
    rows = [
        {"format": name, **measure(sample, records, options.records, options.read_only)}
        for name, (sample, records) in sorted(largest_samples().items())
    ]
    with pl.Config(
        tbl_formatting="MARKDOWN", tbl_rows=-1, tbl_hide_column_data_types=True, tbl_hide_dataframe_shape=True
    ):
        print(pl.DataFrame(rows))


if __name__ == "__main__":
    main()
