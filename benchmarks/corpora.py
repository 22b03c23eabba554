"""The real corpora, in the folder that FRONTWATCH_TEST_DATA names (default ../shared/data)."""

import os
from contextlib import contextmanager
from pathlib import Path

import frontwatch

DATA = Path(os.environ.get("FRONTWATCH_TEST_DATA", Path(__file__).parents[2] / "shared/data")).resolve()
_CSO = DATA / "ontologies/cso-2019.csv.gz"
# Each corpus's papers, and the ontology that goes with it.
CORPORA = {
    "archaeology": (DATA / "corpora/archaeology", None),
    "machine-learning": (DATA / "corpora/machine-learning.csv.gz", _CSO),
    "acl-anthology": (DATA / "corpora/acl-anthology.csv.gz", _CSO),
    "arxiv-physics": (DATA / "corpora/arxiv-physics.csv.gz", DATA / "ontologies/physh_skos_compat.ttl.gz"),
}


@contextmanager
def loaded_store(folder, name):
    """The store of one of the CORPORA, loaded into `folder` unless it is there."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    papers, ontology = CORPORA[name]
    path = Path(folder, f"{name}.lbdb")
    is_new = not path.exists()
    with frontwatch.open_store(path) as store:
        if is_new and ontology:
            frontwatch.load_ontology(store, ontology)
        if is_new:
            frontwatch.load(store, papers)
        yield store
