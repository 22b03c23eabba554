import json
import subprocess
import sys


def frontwatch(*words, ok=True, **options):
    """Run the real command, as a user would."""
    command = [sys.executable, "-m", "frontwatch", *map(str, words)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode == 0) == ok, done.stderr
    return done


def rows(*words, cwd=None):
    return json.loads(frontwatch(*words, "--format", "json", cwd=cwd).stdout)
