import subprocess
import sys

import pytest

from rollkeeper import Campaign


@pytest.fixture
def path(tmp_path):
    """A campaign file with one creature and a short history."""
    with Campaign.create(file := tmp_path / "friday.rollkeeper", "ettes") as campaign:
        campaign.do("add Kara max_hp=100000")
        campaign.do("add Finn max_hp=100000")
    return file


@pytest.fixture
def python():
    """Start some Python in a process of its own."""
    started = []

    def start(code, *args):
        words = [sys.executable, "-c", code, *map(str, args)]
        started.append(subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
