import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frontwatch.text.compounds import join_prefixes
from frontwatch.text.normalise import normalise_keywords, readable_names
from frontwatch.text.phrases import title_phrases
from frontwatch.text.tokens import token_words, without_notices
from frontwatch.text.words import spelt_out, words_of


def normalise_texts(texts):
    return spelt_out(words_of(texts))


def terms(*spellings):
    return normalise_keywords(pl.Series(spellings, dtype=pl.String)).to_list()


@pytest.mark.parametrize(
    "spellings",
    [
        ("neural network", "Neural Networks", "NEURAL-NETWORKS", " neural\u00a0 networks. "),
        ("support vector machine", "Support Vector Machines (SVMs)", "SVM (support vector machine)"),
        ("chaine operatoire", "chaîne opératoire", "Chai\u0302nes Ope\u0301ratoires"),
        ("nonrigid", "non-rigid", "non rigid", "non‐rigid"),
        ("ontology", "ontologies"),
        ("analysis", "analyses"),
        ("matrix", "matrices"),
        ("virus", "viruses"),
        ("database", "databases"),
        ("cache", "caches"),
        ("ceramic", "ceramics"),
        ("gpu", "GPUs"),
        ("classification", "classiﬁcation"),
        ("paleolithic", "Palaeolithic"),
        ("topic modeling", "topic modelling"),
        ("alzheimer disease", "Alzheimer’s disease"),
        ("beta decay", "β-decay"),
        ("photoidentification", "Photo-identification", "PHOTO-IDENTIFICATION"),
        ("socioeconomic status", "socio-economic status", "SOCIO ECONOMIC STATUS"),
        ("lidar", "LiDAR", "LIDAR", "Lidars"),
        ("gan", "GAN", "GANs"),
        ("gp", "GP", "GPs"),
        ("NET", "NETs"),
        ("BOW", "BoW"),
        ("bone", "BONES", "Bones"),
        ("diet", "DIET"),
        ("iron age", "IRON-AGE", "Iron Age"),
        ("ice age", "ICE AGES"),
        ("stem cell", "STEM-CELLS"),
        ("sr isotope", "Sr isotopes", "SR-ISOTOPES"),
        ("PET imaging", "PET IMAGING"),
        ("hearing aid", "Hearing Aids", "HEARING-AIDS"),
        ("zno", "ZnO", "ZNO"),
        ("mos2", "MoS2", "MOS2"),
        ("oresund", "Øresund", "ØRESUND"),
        ("λογοσ", "λόγος", "ΛΟΓΟΣ"),
        ("co2", "CO<sub>2</sub>", "CO₂"),
    ],
)
def test_spellings_of_one_term_are_joined(spellings):
    assert set(terms(*spellings)) == {spellings[0]}


@pytest.mark.parametrize(
    "spellings",
    [
        ("C", "C++", "C#"),
        (".NET", "net"),
        ("AIDS", "aid"),
        ("news", "new"),
        ("physics", "physic"),
        ("Mars", "mar"),
        ("GIS", "GI"),
        ("LIBS", "LIBs"),
        ("GPS", "GPs"),
        ("SERS", "SER"),
        ("HTTPS", "HTTP"),
        ("SaaS", "SAA"),
        ("MAPS", "MAPs", "maps"),
        ("FISH", "fish"),
        ("cAMP", "camp"),
        ("GaN", "GANs"),
        ("PbS", "PBS", "Pb"),
        ("TiN coating", "tin coating"),
        ("CO", "Co"),
        ("FE", "Fe"),
        ("WHO", "who"),
        ("iron (II)", "iron (III)", "iron"),
        ("Georgia (USA)", "Georgia (Caucasus)", "Georgia"),
        ("CO oxidation", "co-oxidation"),
        ("re-creation", "recreation"),
        ("Web 2.0", "Web 20", "Web 3.0"),
        ("organ", "organization", "organic"),
        ("мой", "мои"),
        ("はは", "ばば"),
    ],
)
def test_different_things_stay_apart(spellings):
    found = terms(*spellings)
    assert None not in found
    assert len(set(found)) == len(spellings)


@pytest.mark.parametrize(
    "phrase",
    ["TiN coatings", "CARS", "IRON AGE", "NETs", "hearing aids", "Socio economic", "PET-CT", "LiDAR"],
)
def test_a_phrase_in_text_has_its_keywords_term(phrase):
    assert normalise_texts(pl.Series([phrase]))[0] == f"| {terms(phrase)[0]} |"


def test_text_keeps_a_defined_acronym_and_reads_capitals_as_words():
    texts = pl.Series(["Light detection and ranging (LiDAR)", "THE AGE OF DOGS", "The AGE of dogs"])
    assert normalise_texts(texts).to_list() == [
        "| light detection and ranging | lidar | |",
        "| the age of dog |",
        "| the AGE of dog |",
    ]


TOKENS = [
    "non",
    "Multi",
    "rigid",
    "non-rigid",
    "hearing",
    "aids",
    "Kilns,",
    "(TiN)",
    "",
    "-",
    "3",
    "é",
    "a|b",
]


@given(st.lists(st.none() | st.lists(st.sampled_from(TOKENS), max_size=6).map(" ".join), max_size=5))
def test_lists_of_words_are_the_texts_normalised_a_token_at_a_time(texts):
    def literal(text):
        words = token_words(without_notices(pl.Series([text])).str.split(" ").explode()).drop_nulls()
        return ["|", *join_prefixes(pl.Series([" ".join(filter(None, words))]))[0].split(), "|"]

    expected = [None if text is None else literal(text) for text in texts]
    assert words_of(pl.Series(texts, dtype=pl.String)).to_list() == expected


def test_junk_has_no_term():
    assert terms("", " - ", "n/a", "None", None) == [None] * 5
    assert terms() == []


@given(st.lists(st.text("abcs -().,éİ+\x00|", max_size=12), max_size=4))
def test_a_term_does_not_depend_on_its_company(spellings):
    assert terms(*spellings) == [terms(spelling)[0] for spelling in spellings]


def test_the_name_is_the_commonest_spelling_that_does_not_shout():
    uses = [("a", "ROCK-ART", 9), ("a", "rock art", 2), ("a", "Rock Art", 1), ("b", "BONE-COLLAGEN", 5)]
    uses += [("c", "GIS", 50), ("c", "gis", 1), ("d", "CITY", 6), ("d", "cities", 1)]
    uses += [("e", "Diet", 7), ("e", "diet", 3), ("f", "Maya", 20), ("f", "maya", 1)]
    names = readable_names(pl.DataFrame(uses, schema=["id", "spelling", "papers"], orient="row"))
    assert names["name"].to_list() == ["rock art", "bone collagen", "GIS", "cities", "diet", "Maya"]


@pytest.mark.parametrize(
    "noise",
    [
        "Glaze. © 2014 Elsevier B.V. All rights reserved.",
        "Glaze. (C) 2011 Elsevier Ltd. All rights reserved.",
        "© 2015 Elsevier B.V. Glaze.",
        "Glaze. Copyright (c) 2009 John Wiley & Sons, Ltd.",
        "Copyright © 2015 The Authors. Glaze.",
        "Glaze. Published by Elsevier Ltd.",
        "Glaze: https://github.com/kiln/glaze, www.kiln.example.",
        "Glaze (potter@kiln.example).",
    ],
)
def test_links_and_copyright_lines_leave_no_words(noise):
    assert normalise_texts(pl.Series([noise]))[0].replace("|", "").split() == ["glaze"]


def test_copyright_as_a_subject_stays():
    assert "copyright law" in normalise_texts(pl.Series(["We study (c) copyright law."]))[0]


def test_phrases_are_whole_runs_between_connectives():
    titles = ["A Novel Approach to Neural Machine Translation: the Case of BERT", None, "Large Scale Results"]
    found = title_phrases(pl.Series(titles))
    assert found.rows() == [
        (0, "neural machine translation", "neural machine translation"),
        (0, "bert", "BERT"),
    ]
