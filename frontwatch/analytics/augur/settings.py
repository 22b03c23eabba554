"""The names of Augur's five methods, and every number that they use."""

from dataclasses import dataclass

from frontwatch.errors import FrontwatchError

METHODS = ("augur", "clique-percolation", "fast-greedy", "leading-eigenvector", "fuzzy-c-means")


def require(name: str, value: float, low: float, high: float = float("inf")) -> None:
    """Refuse an option that is outside `low` to `high`, or not a number."""
    if not low <= value <= high or value == float("inf"):
        allowed = f"at least {low:,}" if high == float("inf") else f"from {low:,} to {high:,}"
        raise FrontwatchError(f"--{name.replace('_', '-')} must be {allowed}, not {value}.")


@dataclass(frozen=True)
class AugurSettings:
    """How areas are found. `clusters` and `fuzziness` are for fuzzy c-means; 0 clusters means the elbow."""

    span: int = 5
    min_papers: int = 3
    threshold: float = 0.0
    links_per_area: int = 15
    overlap: float = 0.7
    ontology_share: float = 0.3
    clusters: int = 25
    fuzziness: float = 2.0
    seed: int = 1

    def __post_init__(self) -> None:
        require("span", self.span, 2, 50)
        require("min_papers", self.min_papers, 1)
        require("threshold", self.threshold, 0, 1)
        require("links_per_area", self.links_per_area, 1, 200)
        require("overlap", self.overlap, 0, 1)
        require("ontology_share", self.ontology_share, 0, 1)
        require("clusters", self.clusters, 0, 1000)
        require("fuzziness", self.fuzziness, 1.01, 10)
        require("seed", self.seed, 0)
