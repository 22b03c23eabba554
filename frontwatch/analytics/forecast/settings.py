"""The names of the forecast methods, and the numbers that shape a forecast."""

from dataclasses import dataclass

from frontwatch.analytics.augur.settings import METHODS as PUBLISHED_METHODS
from frontwatch.analytics.augur.settings import require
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
    """

    horizon: int = 3
    memory: int = 7
    track_years: int = 8
    areas: int = 20
    listed: int = 200
    fewest_papers: int = 5
    seed: int = 1

    def __post_init__(self) -> None:
        require("horizon", self.horizon, 1, 10)
        require("memory", self.memory, 0, 30)
        require("track_years", self.track_years, 1, 50)
        require("areas", self.areas, 1, 200)
        require("fewest_papers", self.fewest_papers, 1)
        require("listed", self.listed, 1, 5000)
        require("seed", self.seed, 0)


@dataclass(frozen=True)
class BurstSettings:
    """A burst runs at `ratio` times the usual rate, and entering one costs `gamma` times the log of the years.

    Only topics and works with `fewest_papers` papers or citations are looked at.
    """

    ratio: float = 2.0
    gamma: float = 1.0
    fewest_papers: int = 10

    def __post_init__(self) -> None:
        require("burst_ratio", self.ratio, 1.01, 100)
        require("burst_gamma", self.gamma, 0, 100)
        require("burst_papers", self.fewest_papers, 1)
