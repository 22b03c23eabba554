import pytest

from tests.product.commands import frontwatch

resource = pytest.importorskip("resource")


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    ["report --out", "export --format parquet --out", "export --format xlsx --out", "audit --out", "dump"],
)
def test_a_full_disk_gets_a_message_and_leaves_the_earlier_files(demo_folder, tmp_path, command):
    words = [*command.split(), tmp_path, "--db", demo_folder / "demo.lbdb"]
    frontwatch(*words)
    before = files_in(tmp_path)
    done = frontwatch(
        *words, ok=False, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000,) * 2)
    )
    assert done.stderr.startswith("Error: ")
    assert files_in(tmp_path) == before != {}
