from pathlib import Path

import pytest

from frontwatch import FrontwatchError
from frontwatch.report.folder import replacing


def write(out, files, command="report"):
    with replacing(out, command) as stage:
        for name, text in files.items():
            (stage / name).parent.mkdir(exist_ok=True)
            (stage / name).write_text(text)


def contents(out):
    return {
        path.relative_to(out).as_posix(): path.read_text() for path in out.rglob("[!.]*") if path.is_file()
    }


def test_earlier_files_go_and_the_users_stay(tmp_path):
    (tmp_path / "notes.csv").write_text("mine")
    write(tmp_path, {"a.csv": "1", "networks/b.txt": "1"})
    write(tmp_path, {"a.csv": "2", "c.csv": "2"})
    assert contents(tmp_path) == {"notes.csv": "mine", "a.csv": "2", "c.csv": "2"}


def test_a_users_file_is_never_overwritten(tmp_path):
    (tmp_path / "papers.csv").write_text("mine")
    with pytest.raises(FrontwatchError, match="no record of writing it"):
        write(tmp_path, {"authors.csv": "1", "papers.csv": "1"})
    assert contents(tmp_path) == {"papers.csv": "mine"}


def test_two_commands_can_share_a_folder(tmp_path):
    write(tmp_path, {"fronts.csv": "1", "report.html": "1"})
    write(tmp_path, {"fronts.csv": "2"}, "export")
    assert contents(tmp_path) == {"fronts.csv": "2", "report.html": "1"}


def test_an_interrupted_run_changes_nothing(tmp_path):
    write(tmp_path, {"a.csv": "1"})
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path, "report") as stage:
        (stage / "a.csv").write_text("half")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"a.csv": "1"}


def test_the_next_run_tidies_up_after_one_that_stopped_between_files(tmp_path, monkeypatch):
    move = Path.replace

    def stop_at_b(path, target):
        if path.name == "b.csv":
            raise KeyboardInterrupt
        return move(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", stop_at_b)
        write(tmp_path, {"a.csv": "1", "b.csv": "1"})
    (tmp_path / ".frontwatch-report-partial-1").mkdir()
    (tmp_path / ".frontwatch-report-partial-1" / "b.csv").write_text("half")
    write(tmp_path, {"b.csv": "2"})
    assert contents(tmp_path) == {"b.csv": "2"}


def test_a_listing_cannot_reach_outside_its_folder(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "thesis.txt").write_text("mine")
    (tmp_path / "out" / ".frontwatch-report.txt").write_text(f"../thesis.txt\n{tmp_path / 'thesis.txt'}\n\n")
    write(tmp_path / "out", {"a.csv": "1"})
    assert (tmp_path / "thesis.txt").read_text() == "mine"


def test_a_file_in_place_of_the_folder_gives_a_message(tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(FrontwatchError, match="Cannot write to"):
        write(tmp_path / "out", {"a.csv": "1"})
