"""Where the Computer Science Ontology is published, and on what terms."""

CSO_URL = "https://cso.kmi.open.ac.uk"
CSO_RELEASE = "3.5"
CSO_CREDIT = (
    "The Computer Science Ontology is the work of the Knowledge Media Institute of The Open University, "
    "licensed under CC BY 4.0."
)
