import re

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from frontwatch.analytics.forecast.phrases import NO_MEANINGS
from frontwatch.text import mentions as use
from frontwatch.text.recurring import FEWEST_HEADINGS
from frontwatch.text.spelling import spell
from frontwatch.text.words import with_words

TEXT = st.lists(
    st.sampled_from(["kiln", "Kilns", "glaze", "salt", "of", "the", ",", "salt-glaze"]), max_size=8
).map(" ".join)


def found(
    titles,
    abstracts,
    meanings=NO_MEANINGS,
):
    texts = pl.DataFrame({"title": titles, "abstract": abstracts}).with_columns(keywords=None)
    mentions = use.find_mentions(lambda _: [with_words(texts).with_row_index("row").reverse()], meanings)
    return dict(zip(mentions.terms, mentions.uses.T.toarray().tolist(), strict=True))


@given(st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=12))
def test_a_paper_has_a_phrase_exactly_where_a_search_finds_it(papers):
    def has(text, term):
        return bool(re.search(r"\b" + "s?[ -]".join(term.split()) + r"s?\b", text, re.IGNORECASE))

    titles, abstracts = zip(*papers, strict=True)
    uses = found(titles, abstracts)
    for term, bits in uses.items():
        assert [bool(each & use.TITLE) for each in bits] == [has(text, term) for text in titles]
        assert [bool(each & use.ABSTRACT) for each in bits] == [has(text, term) for text in abstracts]
    for term in ("kiln", "salt glaze", "glaze of the kiln"):
        assert term in uses or sum(has(title, term) for title in titles) < FEWEST_HEADINGS


def test_how_a_phrase_is_used():
    abstracts = ["Pots from southern Iberia. Iberia grew.", "LiDAR maps of the kiln", "We kiln the pots"]
    uses = found(["Iberia, LiDAR, kiln"] * 3, abstracts)
    assert all(uses["iberia"][0] & bit for bit in (use.AS_NAME, use.AFTER_BEARING, use.REPEATED))
    assert not uses["iberia"][1] & (use.ABSTRACT | use.AS_NAME)
    assert uses["lidar"][1] & use.AS_ACRONYM
    assert [bool(bits & use.AFTER_ARTICLE) for bits in uses["kiln"]] == [False, True, False]


def test_synonyms_count_as_their_topic_and_stop_terms_as_nothing():
    meanings = pl.DataFrame({"term": ["oven", "kiln", "salt"], "topic": ["kiln", "kiln", None]})
    uses = found(["Salt"] * 3, ["An oven", "Kilns and ovens", "Neither"], meanings)
    assert "salt" not in uses
    assert [bits & use.ANYWHERE for bits in uses["kiln"]] == [use.ABSTRACT, use.ABSTRACT, 0]


def test_a_name_is_spelt_as_authors_do():
    texts = {
        "mri": ["MRI scans", "two MRIs", "an MRI-based test"],
        "deep learning": ["Deep Learning helps", "Deep learning too", "with deep learning"],
        "bronze age": ["the Bronze Age.", "(Bronze Age)"],
        "context learning": ["by in-context learning", "In-context learning is", "for in-context learning"],
    }
    rows = [(term, term, text) for term, each in texts.items() for text in each]
    names = spell(pl.DataFrame(rows, ["id", "term", "text"], orient="row"))["name"]
    assert sorted(names) == ["Bronze Age", "MRI", "deep learning", "in-context learning"]
