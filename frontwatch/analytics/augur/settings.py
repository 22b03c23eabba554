"""The names of Augur's five methods, and every number that they use."""

from dataclasses import dataclass

from frontwatch.analytics.settings import require

METHODS = ("augur", "clique-percolation", "fast-greedy", "leading-eigenvector", "fuzzy-c-means")
NO_FLOOR = "augur-no-floor"
BACKTEST_METHODS = (METHODS[0], NO_FLOOR, *METHODS[1:])
TOPIC_CHOICES = ("ontology", "keywords", "all")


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


@dataclass(frozen=True)
class GoldSettings:
    """What makes a debutant, and how many ancestors and first authors it has."""

    debut_papers: int = 5
    warm_up: int = 5
    first_years: int = 5
    ancestors: int = 25
    pioneers: int = 100

    def __post_init__(self) -> None:
        require("debut_papers", self.debut_papers, 1)
        require("warm_up", self.warm_up, 0)
        require("first_years", self.first_years, 1, 50)
        require("ancestors", self.ancestors, 1)
        require("pioneers", self.pioneers, 1)


@dataclass(frozen=True)
class EvaluationSettings:
    """How areas are scored. The analyses of matches use the lowest of the `thresholds`."""

    lead: int = 2
    strategy: int = 3
    thresholds: tuple[float, ...] = (0.1, 0.15, 0.2)
    top: int = 20
    horizon: int = 3
    strict_threshold: float = 0.15
    null_size: int = 15
    listed: int = 100

    def __post_init__(self) -> None:
        require("lead", self.lead, 1, 50)
        require("strategy", self.strategy, 0, 3)
        for threshold in self.thresholds or [float("nan")]:
            require("similarity", threshold, 0.001, 1)
        require("top", self.top, 1, 10_000)
        require("horizon", self.horizon, 1, 50)
        require("strict_threshold", self.strict_threshold, 0.001, 1)
        require("null_size", self.null_size, 2, 200)
        require("listed", self.listed, 1)


@dataclass(frozen=True)
class DynamicsSettings:
    """The dynamics study: subgraph `sizes`, link `floors`, and how the two groups of topics are drawn."""

    sizes: tuple[int, ...] = (20, 40, 60)
    floors: tuple[int, ...] = (3, 10, 20)
    span: int = 5
    cliques: int = 10
    sample: int = 200
    steady_papers: int = 3
    seed: int = 1

    def __post_init__(self) -> None:
        for size in self.sizes or [0]:
            require("size", size, 3, 200)
        for floor in self.floors or [0]:
            require("floor", floor, 1)
        require("span", self.span, 2, 50)
        require("cliques", self.cliques, 1)
        require("sample", self.sample, 2)
        require("steady_papers", self.steady_papers, 1)
        require("seed", self.seed, 0)
