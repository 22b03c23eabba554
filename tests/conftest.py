import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from frontwatch.errors import FrontwatchError
from frontwatch.store import open_store
from frontwatch.store.server import Server
from tests.store.servers import neo4j_client, wipe

settings.register_profile(
    "quick", derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

# Tests never touch a store that the user's settings name.
for name in list(os.environ):
    if name.startswith(("NEO4J_", "OPENALEX_", "FRONTWATCH_DB", "FRONTWATCH_NEO4J_")):
        del os.environ[name]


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


@pytest.fixture(scope="session", autouse=True)
def neo4j_home(tmp_path_factory, pytestconfig):
    """Where the tests' own server lives. Commands that tests run find its password there."""
    home = pytestconfig.getoption("--scratch-neo4j") or tmp_path_factory.mktemp("neo4j")
    os.environ["FRONTWATCH_NEO4J_HOME"] = str(home)
    return home


@pytest.fixture(scope="session")
def neo4j_server(neo4j_home, pytestconfig):
    """A server of this session's own, started when a test first needs it."""
    server = Server(neo4j_home)
    try:
        try:
            server.start(port=0, http_port=0, memory=1.5)
        except FrontwatchError as error:
            pytest.skip(f"no Neo4j server can be had: {error}")
        yield server
    finally:
        if not pytestconfig.getoption("--scratch-neo4j"):
            server.stop()


@pytest.fixture
def neo4j_driver(neo4j_server):
    """Another client of the emptied test server, such as a user's Browser."""
    with neo4j_client(neo4j_server) as driver:
        wipe(driver)
        yield driver


@pytest.fixture
def neo4j_store(neo4j_server, neo4j_driver):
    """An empty store. Its `location` also serves as `--db`."""
    with open_store(neo4j_server.running().address) as store:
        yield store


@pytest.fixture(params=["embedded", "neo4j"])
def store(request):
    """An empty store of each kind in turn."""
    return request.getfixturevalue(f"{request.param}_store")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would be skipped")
    parser.addoption(
        "--scratch-neo4j",
        type=Path,
        help="keep the test server running in this folder, whose graph is ERASED",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # One worker takes all the tests that need Neo4j, so that only one server starts.
    for item in items:
        parameters = getattr(item, "callspec", None)
        if "neo4j_server" in getattr(item, "fixturenames", ()) or (parameters and "neo4j" in parameters.id):
            item.add_marker(pytest.mark.xdist_group("neo4j"))
    # Erasing a real corpus from the server takes a minute, so no test follows one.
    items.sort(key=lambda item: {"real_data", "neo4j_server"} <= set(getattr(item, "fixturenames", ())))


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
