import pickle
from collections import Counter
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import frontwatch as fw
from frontwatch.analytics.corpus import Corpus
from frontwatch.analytics.counted_topics import CountedTopics
from frontwatch.analytics.terms import NEVER, Terms, Topics
from frontwatch.steps import corpus as reading
from frontwatch.steps.corpus import CorpusReader

TABLE = fw.generate_corpus(600).table
SMALL = pl.DataFrame(
    [
        ("b", 2001, "Peat", "On peat.", "Ames, A.; Brown, B.", "peat; clay", "a", 7),
        ("a", 2002, "Clay", None, "Ames, A.", "clay", "b; elsewhere", None),
        ("c", 2001, "Loam", "On loam.", None, None, "b; c", 0),
        ("d", None, "Silt", None, None, "silt", "b", None),
    ],
    ["id", "year", "title", "abstract", "authors", "keywords", "references", "times_cited"],
    orient="row",
)


def named(terms):
    return [sorted(terms.names.filter(row > 0)) for row in terms.tags.toarray()]


def citers(corpus):
    return np.diff(corpus.graph.citers(slice(0, corpus.papers.height)).indptr).tolist()


def assert_small(corpus):
    assert corpus.papers.select("id", "year", "has_abstract", "retracted", "has_keywords").rows() == [
        ("b", 2001, True, False, True),
        ("c", 2001, True, False, False),
        ("a", 2002, False, False, True),
    ]
    assert named(corpus.author_keywords) == [["clay", "peat"], [], ["clay"]]
    assert [[name[:4] for name in names] for names in named(corpus.authors)] == [
        ["Ames", "Brow"],
        [],
        ["Ames"],
    ]
    assert corpus.citations.toarray().tolist() == [[0, 0, 1], [1, 0, 0], [1, 0, 0]]
    assert citers(corpus) == [3, 0, 1]
    assert citers(corpus.until(2001)) == [1, 0]
    assert citers(corpus.only(slice(0, 2))) == [3, 0]


def assert_small_texts(texts):
    abstracts = texts.abstracts_of(pl.Series(["c", "a", "b", "c"]))
    assert abstracts.to_list() == ["On loam.", None, "On peat.", "On loam."]
    words = dict(pl.concat(texts.words(["title_words"])).iter_rows())
    assert "loam" in words["c"] and "loam" not in words["b"]


def test_a_table_gives_every_part_in_any_order_and_through_pickling():
    assert_small(Corpus.from_table(SMALL))
    assert_small_texts(Corpus.from_table(SMALL).texts)
    assert_small(pickle.loads(pickle.dumps(Corpus.from_table(SMALL.reverse().to_pandas()))))


@pytest.mark.parametrize(("column", "message"), [("year", "year has 'soon'"), ("id", "empty or repeated")])
def test_a_tables_faults_are_named(column, message):
    with pytest.raises(fw.FrontwatchError, match=message):
        Corpus.from_table(SMALL.with_columns(pl.lit("soon").alias(column)))


def test_a_store_gives_the_same_parts_a_year_at_a_time(store, monkeypatch):
    monkeypatch.setattr(reading, "_FEWEST_IN_A_RUN", 1)
    fw.load(store, SMALL)
    reader = CorpusReader(store)
    assert_small_texts(reader.read("topics", "references").texts)
    corpus = reader.read("keywords", "authors", "citations", "coverage", "fronts")
    assert_small(corpus)
    assert corpus.papers["front_id"].null_count() == 3


def test_institutions_countries_and_funders_follow_their_papers(store):
    table = SMALL.with_columns(
        institutions=pl.Series(["Leiden University; Ghent University", None, "Ghent University", None]),
        countries=pl.Series(["Netherlands; Belgium", None, "Belgium", None]),
        funders=pl.Series([None, "Wellcome Trust", None, None]),
    )
    fw.load(store, table)
    for corpus in CorpusReader(store).read("institutions", "countries", "funders"), Corpus.from_table(table):
        assert named(corpus.countries) == [["Belgium", "Netherlands"], ["Belgium"], []]
        later = corpus.only(slice(1, 3))
        assert named(later.institutions) == [["Ghent University"], []]
        assert named(later.funders) == [[], ["Wellcome Trust"]]


def test_a_run_reads_each_part_once(embedded_store, tmp_path, monkeypatch):
    asked, statement = Counter(), reading.statement
    monkeypatch.setattr(reading, "statement", lambda name: asked.update([name]) or statement(name))
    fw.run(embedded_store, TABLE, out=tmp_path)
    del asked["extract/topic_networks"]
    assert {"extract/papers", "extract/topic_tags", "extract/window_references"} <= asked.keys()
    assert set(asked.values()) == {1}


def test_shuffling_moves_whole_papers_and_keeps_each_years_size():
    corpus = Corpus.from_table(TABLE)
    shuffled = corpus.shuffled(3)
    assert shuffled.papers_per_year == corpus.papers_per_year
    assert shuffled.papers.equals(shuffled.papers.sort("year", "id"))
    back = shuffled.papers["id"].arg_sort().gather(corpus.papers["id"].rank("ordinal") - 1).to_numpy()
    assert (shuffled.years[back] == corpus.years).mean() < 0.1
    assert (shuffled.tags[back] != corpus.tags).nnz == 0
    assert (shuffled.citations[back][:, back] != corpus.citations).nnz == 0
    past = shuffled.until(2010)
    assert citers(past) == past.citations.sum(axis=0).tolist()


def test_a_years_vocabulary_is_counted_by_one_rule_in_all_years():
    papers = pl.DataFrame(
        {"id": list("abcdef"), "year": [2000, 2000, 2001, 2001, 2002, 2002], "abstract": "Text."}
    )
    corpus = Corpus.from_table(papers)
    links = pl.DataFrame({"paper": list("abcdef"), "id": "peat", "kind": [2, 3] * 3})
    plain = Topics.plain(Terms.linked(corpus.papers["id"], links))

    def counts(year, known_from, abstracts_from):
        topics = replace(plain, known_from=np.array([known_from]), abstracts_from=np.array([abstracts_from]))
        counted = CountedTopics.of(corpus.with_topics(topics)).at(year)
        return [counted.topic_papers(each, each).item() for each in (2000, 2001, 2002)]

    assert [counts(year, 2001, 2002) for year in (2000, 2001, 2002)] == [[0, 0, 0], [1, 1, 1], [2, 2, 2]]
    assert counts(2002, 2000, NEVER) == [1, 1, 1]


def test_notices_count_in_no_analysis(store, tmp_path):
    def analysed(store):
        return (
            fw.find_fronts(store),
            fw.forecast(store, method="augur", track_years=1),
            fw.compare_windows(store, lengths=[5]),
        )

    notices = TABLE.tail(60).with_columns(
        id="n" + pl.col("id"), title="Notice n" + pl.col("id"), doi=None, type=pl.lit("notice")
    )
    with fw.open_store(tmp_path / "clean.lbdb") as clean:
        fw.load(clean, TABLE)
        expected = analysed(clean)
    fw.load(store, TABLE)
    fw.load(store, notices)
    assert store.read("MATCH (p:Paper) WHERE p.type = 'notice' RETURN count(*)").item() == 60
    for result, without in zip(analysed(store), expected, strict=True):
        assert result.notes == without.notes
        for name, table in without.tables.items():
            assert table.equals(result.tables[name]), name


@pytest.mark.parametrize(
    ("analyse", "listing"),
    [
        (fw.find_fronts, "front_papers"),
        (lambda store: fw.forecast(store, method="augur", track_years=1), "area_papers"),
    ],
)
def test_retracted_papers_are_never_recommended(embedded_store, analyse, listing):
    fw.load(embedded_store, TABLE)
    before = analyse(embedded_store).tables[listing]
    best = before.filter(rank=1)["paper_id"]
    fw.load(embedded_store, TABLE.with_columns(retracted=pl.col("id").is_in(best.implode())))
    after = analyse(embedded_store).tables[listing]
    assert after.filter(rank=1).height == before.filter(rank=1).height
    assert not set(after["paper_id"]) & set(best)


def test_listed_papers_say_whether_they_are_retracted():
    table = TABLE.with_columns(retracted=pl.col("id").str.ends_with("7"))
    members = fw.detect_fronts(table).tables["members"]
    assert members["retracted"].to_list() == members["id"].str.ends_with("7").to_list()


def test_index_keywords_theme_only_the_papers_method_and_are_no_coverage(store, tmp_path):
    def record(number):
        group = number % 2
        return (
            f"PT J\nAU Ames, A\nTI Study {number}\nSO SOIL\nID INDEXED {'XY'[group]}LOPHONE\n"
            f"CR Brown B, 199{group}, SOIL, V{group + 1}, P1\n   Cole C, 198{group}, PEAT, V{group + 3}, P9\n"
            f"PY 2020\nUT WOS:{number:015}\nER\n\n"
        )

    (tmp_path / "wos.txt").write_text(
        "FN Web of Science\nVR 1.0\n" + "".join(map(record, range(40))) + "EF\n"
    )
    fw.load(store, tmp_path / "wos.txt")
    corpus = CorpusReader(store).read("keywords", "coverage")
    assert (corpus.keywords.tags.nnz, corpus.author_keywords.tags.nnz) == (40, 0)
    assert not corpus.papers["has_keywords"].any()
    default, paper = (
        fw.find_fronts(store, method=method, common_share=1).tables["fronts"] for method in ("auto", "paper")
    )
    assert paper["theme"].str.contains("(?i)lophone").to_list() == [True, True]
    assert not (default["name"] + default["theme"]).str.contains("(?i)lophone").any()
