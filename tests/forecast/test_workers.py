"""Samples and jobs give the same answers wherever they run, and workers stop when nobody waits."""

import os
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from rollkeeper import Refusal
from rollkeeper.forecast.parallel import batches, processes, workers
from rollkeeper.forecast.parallel.batches import in_batches
from rollkeeper.forecast.parallel.workers import Caller, Crew, in_order

SERVER = Caller(is_serving=True)


class Counting:
    """Gives its number, where it ran, and how many this copy has played."""

    played = 0

    def __call__(self, number):
        self.played += 1
        return number, (os.getpid(), threading.get_ident()), self.played


def everything(play, most, asker):
    return [each for batch in in_batches(play, most, asker) for each in batch]


def result_of(function, *args):
    with Crew(SERVER) as crew:
        return crew.submit(function, *args).result(60)


@pytest.fixture
def soon_helped(monkeypatch):
    monkeypatch.setattr(batches, "ALONE_SECONDS", 0)
    monkeypatch.setattr(processes, "cores", lambda: 2)


def test_the_batches_are_the_same_wherever_they_are_played(soon_helped):
    with ThreadPoolExecutor(2) as threads:
        here, *others = (list(in_batches(abs, 300, each)) for each in (Caller(), SERVER, Caller(executor=threads)))
    assert others == [here, here]
    assert [number for batch in here for number in batch] == list(range(300))
    assert (len(here[0]), len(here[-2])) == (2, batches.BATCH)


def test_a_worker_keeps_its_copy_of_a_question_between_batches():
    with ThreadPoolExecutor(2) as threads:
        played = everything(Counting(), 300, Caller(executor=threads))
    for place in {place for _, place, _ in played}:
        counts = [count for _, where, count in played if where == place]
        assert counts == list(range(1, len(counts) + 1))


def test_what_cannot_be_sent_to_a_worker_is_played_here(soon_helped):
    assert everything(lambda number: -number, 100, Caller()) == [-number for number in range(100)]


@pytest.mark.skipif(not hasattr(os, "nice"), reason="Priorities are those of POSIX.")
def test_a_server_leaves_work_to_warm_workers_of_low_priority():
    pids = {result_of(os.getpid) for _ in range(20)}
    assert os.getpid() not in pids
    assert len(pids) <= processes.cores()
    assert result_of(os.nice, 0) == min(19, os.nice(0) + 5)


def test_a_job_that_nobody_waits_for_is_ended_and_the_next_gets_a_new_worker(monkeypatch):
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *args, **more: started.append(popen(*args, **more)) or started[-1])
    own = processes.Processes()
    monkeypatch.setattr(processes, "shared", lambda: own)
    monkeypatch.setattr(workers, "GRACE_SECONDS", 0)
    try:
        with Crew(SERVER) as crew:
            future = crew.submit(time.sleep, 600)
            while not started:
                time.sleep(0.01)
        with pytest.raises(Refusal, match="worker process stopped"):
            future.result(60)
        assert started[0].poll() is not None
        assert own.submit(abs, -1, workers=1).result(60) == 1
    finally:
        own.close()


def test_an_error_in_a_worker_reaches_whoever_asked():
    with pytest.raises(ValueError, match="invalid literal"):
        result_of(int, "many")


def _nested(number, _progress):
    places = {place for _, place, _ in everything(Counting(), 9, SERVER)}
    return number, places == {(os.getpid(), threading.get_ident())}


def test_a_job_shares_out_no_work_of_its_own():
    with ThreadPoolExecutor(2) as threads:
        assert in_order(_nested, range(5), Caller(executor=threads)) == [(number, True) for number in range(5)]
