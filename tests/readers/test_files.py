import gzip
import io
import zipfile

import polars as pl
import pytest
import xlsxwriter

from frontwatch.errors import FrontwatchError
from frontwatch.loaders import files
from frontwatch.loaders.formats import pubmed_xml
from frontwatch.loaders.read import read_exports
from tests.readers.samples import BIBTEX, PLAIN, PUBMED_XML, RIS, WOS_TEXT, reading_of


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_folders_and_archives_are_opened_and_strays_named(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "a.txt").write_bytes(WOS_TEXT.encode())
    members = {"b.gz": gzip.compress(RIS.encode()), "logo.png": b"\x89PNG\0\0", "__MACOSX/._b.gz": b"\0"}
    (tmp_path / "more" / "all.zip").write_bytes(zipped(members))
    strays = {
        "README.md": f"Please cite\n{BIBTEX}",
        "empty.csv": "",
        "kept-3.parquet": PLAIN,
        "front_papers.csv": "id,title,year,front_id\n1,Tides,2001,F1\n",
        "audit_merges.csv": "paper_id,rule,year,title\n1,DOI,2001,Tides\n",
        "settings.json": '{"title": "My study", "items": [1, 2]}',
    }
    for name, text in strays.items():
        (tmp_path / name).write_bytes(text.encode())
    reading = read_exports([tmp_path, tmp_path / "a.txt"])
    assert reading.files["format"].to_list() == ["Web of Science plain text", "RIS"]
    assert reading.records.height == 4
    named = {file.replace("\\", "/").rpartition("/")[2] for file in reading.skipped["file"]}
    assert named == {*strays, "logo.png"} and reading.skipped["line"].is_null().all()


def test_a_stray_that_is_named_is_an_error(tmp_path):
    with pytest.raises(FrontwatchError, match="export is not an export in a known format"):
        reading_of(tmp_path, "Some notes")
    with pytest.raises(FrontwatchError, match=r"Found no export in .*export is not an export"):
        read_exports([tmp_path])
    with pytest.raises(FrontwatchError, match=r"no file or folder .*gone"):
        read_exports([tmp_path / "gone"])


def test_a_damaged_export_in_a_folder_is_an_error(tmp_path):
    (tmp_path / "a.csv").write_bytes(PLAIN.encode())
    (tmp_path / "b.txt").write_bytes(WOS_TEXT[:-20].encode())
    with pytest.raises(FrontwatchError, match=r"b\.txt: the file is truncated.*line 23 has no closing ER"):
        read_exports([tmp_path])


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a": data})])
def test_truncated_archives(tmp_path, pack):
    with pytest.raises(FrontwatchError, match="truncated or damaged archive"):
        reading_of(tmp_path, pack(WOS_TEXT.encode())[:-30])


def test_archives_that_expand_without_bound(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "EXPANSION_ALLOWANCE", 1_000_000)
    rows = b"id,title,year\n" + b"1,a,2001\n" * 50_000
    bombs = [gzip.compress(rows * 9), zipped(dict.fromkeys("abcdefgh", rows)), zipped({"mimetype": rows * 9})]
    table = io.BytesIO()
    pl.DataFrame({"id": range(5000), "title": "x" * 2000, "year": 2001}).write_parquet(table)
    with pytest.raises(FrontwatchError, match="the limit for its size"):
        reading_of(tmp_path, table.getvalue())
    for bomb in bombs:
        with pytest.raises(FrontwatchError, match="over 100 times its size"):
            reading_of(tmp_path, bomb)
    for _ in range(4):
        rows = gzip.compress(rows)
    with pytest.raises(FrontwatchError, match="more than 3 nested archives"):
        reading_of(tmp_path, rows)


def test_a_workbook_with_one_far_cell(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "title", "year"])
        sheet.write(1_000_000, 16_000, "x")
    with pytest.raises(FrontwatchError, match="30,000,000 cells"):
        read_exports([tmp_path / "far.xlsx"])


def test_a_workbook_that_repeats_one_long_text(tmp_path):
    text = "tide " * 6000
    with xlsxwriter.Workbook(tmp_path / "bomb.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["title", "year"])
        sheet.write_column(1, 0, [text] * 3000)
    table = "urn:oasis:names:tc:opendocument:xmlns:table:1.0"
    row = f'<table-row xmlns="{table}" xmlns:t="{table}" t:number-rows-repeated="3000">'
    row += f"<c>{text}</c></table-row>"
    binary = {
        "[Content_Types].xml": "",
        "xl/sharedStrings.bin": b"\x13\x80\x80\x04" + bytes(65536),
        "xl/worksheets/sheet1.bin": (b"\x07\x0c" + bytes(12)) * 3000,
    }
    for bomb in [
        (tmp_path / "bomb.xlsx").read_bytes(),
        zipped({"mimetype": "", "content.xml": row}),
        zipped(binary),
    ]:
        with pytest.raises(FrontwatchError, match="repeat so much text that they unpack to over 64 MB"):
            reading_of(tmp_path, bomb)


def test_a_damaged_workbook_of_the_old_kind(tmp_path):
    with pytest.raises(FrontwatchError, match="not a whole, unlocked workbook"):
        reading_of(tmp_path, b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600))


MACROS = "".join(f"@string{{m{level + 1} = m{level} # m{level}}}\n" for level in range(60))
LIMITS = {
    "declares XML entities": PUBMED_XML.replace(
        "<PubmedArticleSet>", '<!DOCTYPE a [<!ENTITY b "c">]><PubmedArticleSet>'
    ),
    "'title' at line 2 is over the limit": PLAIN.replace("Tides", "x" * 1_100_000),
    "'title' at line 3 is over the limit": WOS_TEXT.replace("Tides", "x" * 1_100_000),
    "macros at line .* expand past": '@string{m0 = "ha"}\n' + MACROS + BIBTEX,
    "entry at line 1 is not closed": "@misc{a,\n" + "b = {{c},\n" * 100_000 + "}\n",
    "not whole JSON": '{"title": ' + "[" * 100_000,
}


@pytest.mark.parametrize("cause", LIMITS)
def test_limits(tmp_path, cause):
    with pytest.raises(FrontwatchError, match=cause):
        reading_of(tmp_path, LIMITS[cause])


def test_pubmed_xml_gives_the_same_records_and_lines_in_parts_as_whole(tmp_path, monkeypatch):
    start, stop = PUBMED_XML.index("<PubmedArticle>"), PUBMED_XML.rindex("</PubmedArticleSet>")
    text = PUBMED_XML[:start] + PUBMED_XML[start:stop] * 5 + PUBMED_XML[stop:]
    whole, starts = reading_of(tmp_path, text).records, ("<PubmedArticle>", "<PubmedBookArticle>")
    lines = [number for number, line in enumerate(text.splitlines(), 1) if line.startswith(starts)]
    assert whole["line"].to_list() == lines
    monkeypatch.setattr(pubmed_xml, "_PART_BYTES", 1)
    assert reading_of(tmp_path, text).records.equals(whole)
