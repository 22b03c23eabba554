"""A report's size, and how long Chromium takes to draw all its figures.

python -m benchmarks.report_page OUT/report.html
"""

import shutil
import sys
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests.report.conftest import QUIET_CHROMIUM

RUNS = 3
# Gives the milliseconds since navigation began, once no figure on show is still blank.
WHEN_DRAWN = """() => document.readyState === "complete"
    && [...document.querySelectorAll("figure")].every((each) => !each.checkVisibility() || each.dataset.width)
    && performance.now()"""


def main(report: Path) -> None:
    seconds = []
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_CHROMIUM)
        for _ in range(RUNS):
            page = browser.new_page(viewport={"width": 1366, "height": 900})
            page.goto(report.resolve().as_uri())
            while not (drawn := page.evaluate(WHEN_DRAWN)):
                page.wait_for_timeout(10)
            seconds.append(drawn / 1000)
            page.close()
    print(f"{report.stat().st_size / 1e6:.2f} MB, drawn in {median(seconds):.2f} s (median of {RUNS})")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
