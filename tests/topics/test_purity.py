"""Topics are a function of the papers, the ontology and the thesaurus, and never of later years."""

import random
import re
from collections import defaultdict

import polars as pl
import pytest

from frontwatch.commands.ontology import load_ontology, load_thesaurus, remove_ontology
from frontwatch.ontology import evidence
from frontwatch.ontology.rules import Rules
from frontwatch.steps import topic_ledger
from frontwatch.steps import topics as topics_job
from frontwatch.store import open_store
from tests.store.contents import graph_contents
from tests.topics.graph import flat_ontology, paper, put, tags, topics, topics_by_paper, write, years

WORDS = ["salt", "glaze", "Glazes", "kiln", "tin", "TiN", "slip", "ware", "slipware", "system"]
ACRONYMS = ["TGW", "tin glaze ware (TGW)", "thin grey ware (TGW)", "red slip ware (RSW)"]


def random_papers(seed, count=150):
    rng = random.Random(seed)

    def phrase():
        return " ".join(rng.sample(WORDS, rng.choice([1, 2, 2, 3])))

    def keywords():
        return [rng.choice([phrase(), phrase(), rng.choice(ACRONYMS)]) for _ in range(rng.choice([0, 0, 2]))]

    def one(number):
        abstract = rng.choice([None, " and ".join([phrase(), phrase(), rng.choice(["RSW", "TGW", "clay"])])])
        year, context = rng.choice([None, *range(2000, 2012)]), rng.random() < 0.1
        kind = "notice" if rng.random() < 0.05 else None
        title = f"{phrase()} in {phrase()}"
        return paper(f"p{number}", title, abstract, keywords(), year, context, keywords(), kind)

    return [one(number) for number in range(count)]


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    """Let a small corpus cross every size at which the rules or the batches change."""
    monkeypatch.setattr(evidence, "SMALL_CORPUS", 50)
    monkeypatch.setattr(topics_job, "SEGMENT_ROWS", 80)
    monkeypatch.setattr(topic_ledger, "_SMALL_SEGMENT", 30)
    monkeypatch.setattr(evidence, "PHRASES_FOR_ONE_MORE", 100)


@pytest.fixture
def other(tmp_path):
    with open_store(tmp_path / "other.lbdb") as store:
        yield store


def assert_same(store, other):
    assert {origin for *_, origin in tags(store)} == {"keyword", "title", "abstract"}
    assert tags(store) == tags(other)
    assert topics(store) == topics(other)
    assert years(store) == years(other)


@pytest.mark.parametrize("seed", range(2))
def test_split_loads_changes_and_removals_give_the_graph_of_one_load(store, other, seed):
    papers = random_papers(seed)
    drafts = random_papers(seed + 100, 170)[130:]
    put(store, papers[:20])
    put(store, [*papers[20:100], *drafts])
    put(store, papers[100:145], removed=[draft["id"] for draft in drafts[20:]])
    put(store, papers[145:])
    put(other, papers[::-1])
    assert_same(store, other)


def test_the_ontology_and_the_thesaurus_may_come_before_or_after(store, other, tmp_path):
    papers = random_papers(2)
    ontology = flat_ontology(tmp_path, "salt glaze", "kiln", "slip ware", "TGW")
    thesaurus = write(tmp_path, "tin = kiln\nware\n", "thesaurus.txt")
    put(store, papers)
    load_thesaurus(store, thesaurus)
    load_ontology(store, ontology)
    load_ontology(other, ontology)
    put(other, papers[:70])
    load_thesaurus(other, thesaurus)
    put(other, papers[70:])
    assert_same(store, other)


def test_the_same_load_keeps_the_same_tables(embedded_store, other):
    for each in (embedded_store, other):
        put(each, random_papers(6))
    assert graph_contents(embedded_store) == graph_contents(other)


def test_an_ontology_leaves_nothing_behind(embedded_store, other, tmp_path):
    papers = random_papers(3)
    load_ontology(embedded_store, flat_ontology(tmp_path, "salt glaze", "amphora"))
    put(embedded_store, papers[:100])
    remove_ontology(embedded_store)
    put(embedded_store, papers[100:])
    put(other, papers)
    assert_same(embedded_store, other)


def seen_in(store, year):
    """The tags that an analysis of `year` counts."""
    since = years(store)
    return [
        (id, topic, origin) for id, topic, origin in tags(store) if since[topic][origin == "abstract"] <= year
    ]


@pytest.mark.parametrize(("seed", "year"), [(4, 2002), (5, 2007), (7, 2000)])
def test_later_papers_change_nothing_that_an_earlier_year_sees(embedded_store, other, seed, year):
    papers = random_papers(seed)
    earlier = [each for each in papers if each["year"] and each["year"] <= year]
    put(embedded_store, papers)
    put(other, earlier)
    ids = {each["id"] for each in earlier}
    assert len(years(embedded_store)) > len(years(other))
    assert [tag for tag in seen_in(embedded_store, year) if tag[0] in ids] == tags(other) != []


def literal_origin(each, spellings, in_abstracts):
    """Where a paper first has one of these spellings, by a search of its text as it was given."""
    places = {"keyword": each["keywords"], "title": [each["title"]]}
    if in_abstracts:
        places["abstract"] = [each["abstract"] or ""]
    pattern = re.compile(rf"\b({'|'.join(spellings)})\b".replace("glaze", "(glaze|Glazes)"))
    return next((origin for origin, texts in places.items() if any(map(pattern.search, texts))), None)


@pytest.mark.parametrize("seed", [8, 9])
def test_every_tag_is_a_literal_search(embedded_store, seed):
    papers = random_papers(seed)
    put(embedded_store, papers[:60])
    put(embedded_store, papers[60:])
    spellings = defaultdict(list)
    for term, topic, _ in embedded_store.kept("topics/terms").rows():
        spellings[topic].append(term.upper() if term in ("tgw", "rsw") else term)
    found = [
        (each["id"], topic, literal_origin(each, spellings[topic], abstracts_from is not None))
        for each in papers
        for topic, (_, abstracts_from) in years(embedded_store).items()
        if each["type"] != "notice"
    ]
    assert tags(embedded_store) == sorted(tag for tag in found if tag[2])
    assert len(spellings) > 20


def test_rules_of_format_1_still_apply(store, other):
    papers = [*random_papers(10), paper("cased", "Photo-identification of GaN", keywords=["LIBS", "PET"])]
    concepts = pl.DataFrame({"id": ["photo identification", "gan"], "name": ["Photo-identification", "GaN"]})
    thesaurus = {
        "term": ["lib", "pet", "laser"],
        "topic": ["laser", None, "laser"],
        "name": ["Lasers", None, "Lasers"],
    }
    labels = concepts.select(term="id", topic="id", in_text=True)
    rules = Rules(concepts, labels, pl.DataFrame(thesaurus)).normalised_again()
    with store.writing():
        store.commit(topics_job.rule_changes(store, rules).changes)
    put(store, papers)
    assert topics_by_paper(store)["cased"] == {
        "photo identification": "title",
        "gan": "title",
        "laser": "keyword",
    }
    put(other, papers)
    for each in (store, other):
        remove_ontology(each)
        load_thesaurus(each, [])
    assert_same(store, other)
