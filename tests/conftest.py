import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from frontwatch.store import open_store

settings.register_profile(
    "quick", derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

# Tests never touch a store that the user's settings name.
for name in ("FRONTWATCH_DB", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE", "OPENALEX_API_KEY"):
    os.environ.pop(name, None)


@pytest.fixture(scope="session")
def real_data():
    folder = Path(os.environ.get("FRONTWATCH_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"no real data at {folder}; set FRONTWATCH_TEST_DATA")
    return folder.resolve()


@pytest.fixture
def embedded_store(tmp_path):
    with open_store(tmp_path / "test.lbdb") as store:
        yield store


@pytest.fixture(params=["embedded"])
def store(request):
    """An empty store of each kind in turn."""
    return request.getfixturevalue(f"{request.param}_store")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _failing_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _failing_if_skipped((yield), collector.config)


def _failing_if_skipped(report, config):
    if report.skipped and config.getoption("--no-skips") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"--no-skips: {report.longrepr[2]}"
    return report
