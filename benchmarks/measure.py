"""Time a command in a process of its own."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Measurement:
    seconds: float
    gigabytes: float
    output: str = ""

    def __add__(self, later):
        return Measurement(self.seconds + later.seconds, max(self.gigabytes, later.gigabytes))

    def __str__(self):
        return f"{self.seconds:.{1 if self.seconds >= 1 else 2}f} s, {self.gigabytes:.2f} GB"


def measure(*arguments, cwd=None, env=None):
    """Wall time and peak resident memory of `python ARGUMENTS`, start-up included (Linux and macOS)."""
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        command = [sys.executable, *map(str, arguments)]
        # Without cached bytecode, which an install makes, each command would compile its libraries anew.
        env = (env or os.environ) | {"PYTHONDONTWRITEBYTECODE": ""}
        process = subprocess.Popen(command, stdout=output, stderr=output, cwd=cwd, env=env)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        printed = output.read()
    if status:
        raise RuntimeError(f"{' '.join(command)} failed:\n{printed[-3000:]}")
    return Measurement(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9, printed)


def hardware():
    memory = psutil.virtual_memory().total / 2**30
    return (
        f"{os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()}, Python {platform.python_version()}"
    )


def markdown(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
