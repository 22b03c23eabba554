import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
