"""The names of the forecast methods, and the numbers that shape a forecast."""

from dataclasses import dataclass

from frontwatch.analytics.augur.settings import METHODS as PUBLISHED_METHODS
from frontwatch.analytics.augur.settings import AugurSettings
from frontwatch.analytics.settings import require
from frontwatch.errors import FrontwatchError

OWN_METHODS = ("auto", "learned", "trend")
METHODS = (*OWN_METHODS, *PUBLISHED_METHODS)


def check_method(method: str) -> None:
    if method not in METHODS:
        raise FrontwatchError(f"There is no method '{method}'. Choose from: {', '.join(METHODS)}.")


@dataclass(frozen=True)
class ForecastSettings:
    """A forecast looks `horizon` years ahead, and learns from forecasts made in the `memory` years before.

    Its track record has the `track_years` latest forecasts whose outcome is known, with `areas` areas each.
    A published method may find many more, of which `listed` are kept.
    An area, a doubling and a topic that may meet another all need `fewest_papers` papers.
    A topic joins an area only if it shares papers with the others at `cohesion` times the chance rate.
    """

    horizon: int = 3
    memory: int = 7
    track_years: int = 8
    areas: int = 20
    listed: int = 200
    fewest_papers: int = 5
    cohesion: float = 0.8
    ontology_share: float = AugurSettings.ontology_share
    seed: int = 1

    def __post_init__(self) -> None:
        require("horizon", self.horizon, 1, 10)
        require("memory", self.memory, 0, 30)
        require("track_years", self.track_years, 1, 50)
        require("areas", self.areas, 1, 200)
        require("fewest_papers", self.fewest_papers, 1)
        require("listed", self.listed, 1, 5000)
        require("cohesion", self.cohesion, 0.01, 100)
        require("ontology_share", self.ontology_share, 0, 1)
        require("seed", self.seed, 0)


@dataclass(frozen=True)
class BurstSettings:
    """A burst runs at `burst_ratio` times the usual rate, and entering one costs `burst_gamma` × log(years).

    Only topics and works with `burst_papers` papers or citations are looked at.
    """

    burst_ratio: float = 2.0
    burst_gamma: float = 1.0
    burst_papers: int = 10

    def __post_init__(self) -> None:
        require("burst_ratio", self.burst_ratio, 1.01, 100)
        require("burst_gamma", self.burst_gamma, 0, 100)
        require("burst_papers", self.burst_papers, 1)
