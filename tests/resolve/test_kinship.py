import pytest

from frontwatch import FrontwatchError, run
from frontwatch.loaders.resolve.kinship import refuse_other_field
from tests.resolve.records import load_records, record, table
from tests.store.contents import graph_contents

COAST = ["estuary", "dune", "lagoon", "marsh", "kelp", "seal", "reef", "silt"]
MUSIC = ["fugue", "choir", "violin", "opera", "harp", "jazz", "organ", "drum"]


def field(words, first=0, **fields):
    return [
        record(f"{words[0]}{n}", f"A study of {words[n % 8]}, {n}", keywords=[words[n % 7]], **fields)
        for n in range(first, first + 30)
    ]


def test_another_field_is_refused_before_anything_is_written(embedded_store, tmp_path):
    load_records(embedded_store, field(COAST))
    for related in (field(COAST, 30), field(MUSIC)[:5], field(MUSIC, references=["estuary3"])):
        refuse_other_field(embedded_store, table(related))
    table(field(MUSIC)).select("title", "year", "keywords", id="source_id").write_parquet(
        tmp_path / "music.parquet"
    )
    before = graph_contents(embedded_store)
    with pytest.raises(FrontwatchError, match=r"about choir.*about dune.*--db.*unload.*--mix-fields"):
        run(embedded_store, tmp_path / "music.parquet", out=tmp_path / "out")
    assert graph_contents(embedded_store) == before
    run(embedded_store, tmp_path / "music.parquet", out=tmp_path / "out", mix_fields=True)
    assert len(graph_contents(embedded_store)["Paper"]) == 60
