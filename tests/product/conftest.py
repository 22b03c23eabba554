import pytest

import frontwatch as fw

ONTOLOGY = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:test:> .
:ml a skos:Concept ; skos:prefLabel "machine learning" .
:bayes a skos:Concept ; skos:prefLabel "bayesian inference" ; skos:broader :ml .
:mcmc a skos:Concept ; skos:prefLabel "gibbs sampling" ; skos:broader :bayes, :ml .
"""


@pytest.fixture(scope="session")
def demo_folder(tmp_path_factory):
    """A folder with the demo's report and its store, demo.lbdb. Tests only read it."""
    folder = tmp_path_factory.mktemp("demo")
    with fw.open_store(folder / "demo.lbdb") as store:
        fw.demo(store, folder)
    return folder


@pytest.fixture
def demo_store(demo_folder):
    with fw.open_store(demo_folder / "demo.lbdb") as store:
        yield store


@pytest.fixture
def ontology_file(tmp_path):
    path = tmp_path / "methods.ttl"
    path.write_text(ONTOLOGY)
    return path
