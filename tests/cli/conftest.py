import json
import subprocess
import sys
from typing import NamedTuple

import pytest

from rollkeeper.cli.program import run_program


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def replies(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def reply(self):
        (only,) = self.replies
        return only


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has a data folder and a working folder of its own, and 80 columns."""
    for name in ("ROLLKEEPER_CAMPAIGN", "FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE", "PYTHONIOENCODING"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ROLLKEEPER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run a command line in this process. `typed` is its standard input."""

    def run(line, *more, typed=""):
        (tmp_path / "typed").write_bytes(typed.encode() if isinstance(typed, str) else typed)
        with (tmp_path / "typed").open() as stdin, monkeypatch.context() as patch:
            patch.setattr(sys, "stdin", stdin)
            status = run_program([*line.split(), *map(str, more)])
        return Ran(status, *capsys.readouterr())

    return run


@pytest.fixture
def sample(cli):
    assert cli("new --game ettes --sample").status == 0


@pytest.fixture
def start():
    """Start the real program, with pipes for whichever streams are not given."""
    started = []

    def run(line, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        started.append(subprocess.Popen([sys.executable, "-m", "rollkeeper", *line.split()], **pipes | options))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()
