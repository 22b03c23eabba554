"""Every number and choice behind the fronts."""

from dataclasses import dataclass

from frontwatch.analytics.settings import require
from frontwatch.errors import FrontwatchError

METHODS = ("auto", "paper")
WINDOW_LENGTHS = (3, 5, 10)


@dataclass(frozen=True)
class FrontSettings:
    """`resolution` is for the default method only, and those from `similarity` on for the paper's."""

    method: str = "auto"
    window: int = 5
    from_year: int | None = None
    as_of: int | None = None
    min_window_papers: int = 30
    resolution: float = 1.0
    seed: int = 1
    damping: float = 0.85
    theme_keywords: int = 3
    common_share: float = 0.05
    strong: float = 0.5
    common: float = 0.3
    similarity: int = 6
    major_fronts: int = 3
    major_size: int = 100
    min_citations: int = 5
    min_strength: float = 0.2

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise FrontwatchError(f"There is no method '{self.method}'. Choose from: {', '.join(METHODS)}.")
        require("window", self.window, 1, 1000)
        require("min_window_papers", self.min_window_papers, 1)
        require("resolution", self.resolution, 0.01, 100)
        require("seed", self.seed, 0)
        require("damping", self.damping, 0, 0.99)
        require("theme_keywords", self.theme_keywords, 1, 10)
        require("common_share", self.common_share, 0, 1)
        require("common", self.common, 0)
        require("strong", self.strong, self.common)
        require("similarity", self.similarity, 1, 6)
        require("major_fronts", self.major_fronts, 0)
        require("major_size", self.major_size, 0)
        require("min_citations", self.min_citations, 1)
        require("min_strength", self.min_strength, 0)
        other = "auto" if self.method == "paper" else "paper"
        for name in _ONLY_FOR[other]:
            if getattr(self, name) != getattr(FrontSettings, name):
                raise FrontwatchError(
                    f"--{name.replace('_', '-')} applies only to --method {other}. Add that, or leave it out."
                )


_ONLY_FOR = {
    "auto": ("resolution",),
    "paper": ("similarity", "major_fronts", "major_size", "min_citations", "min_strength"),
}
