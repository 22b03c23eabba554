"""Downloading the Computer Science Ontology."""

from pathlib import Path

import httpx
import platformdirs

from frontwatch import progress
from frontwatch.errors import FrontwatchError
from frontwatch.ontology.triples import MAX_ONTOLOGY_BYTES

_TIMEOUT_SECONDS = 60


def cached_file(release: str, cache: Path | None = None) -> Path:
    """Where a release is kept once it has been downloaded."""
    return (cache or platformdirs.user_cache_path("frontwatch")) / f"cso-{release}"


def download(base_url: str, release: str, target: Path) -> None:
    """Write a release to `target`. Its makers have named their files in two ways, so both are tried."""
    failures = []
    for name in (f"CSO.{release}.csv.zip", f"cso_v{release}.csv"):
        url = f"{base_url.rstrip('/')}/download/version-{release}/{name}"
        try:
            return _save(url, target)
        except httpx.HTTPStatusError as error:
            failures.append(f"{name}: status {error.response.status_code}")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise FrontwatchError(str(error) or type(error).__name__) from error
    raise FrontwatchError("; ".join(failures))


def _save(url: str, target: Path) -> None:
    with httpx.stream("GET", url, follow_redirects=True, timeout=_TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        with target.open("wb") as file, progress.step("Downloading the Computer Science Ontology"):
            for chunk in response.iter_bytes():
                file.write(chunk)
                if file.tell() > MAX_ONTOLOGY_BYTES:
                    raise FrontwatchError("the answer is larger than any ontology may be")
