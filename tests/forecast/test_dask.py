"""Sweeps on a Dask cluster. Every socket here is on the loopback, and is the test's own."""

import socket
import sys

import pytest
from forecast_fights import table

from rollkeeper import Refusal
from rollkeeper.forecast.parallel import cluster

THORNS = """
[thorns]
kind = "ability"
triggers = [{ on = "is_hit", steps = [{ do = "damage", to = "other", amount = "1d6", type = "poison" }] }]
"""
SWEEP = "forecast --over foes.melee=40,70 --fights 3 --show win,party_hp,daily_uses"


@pytest.fixture(scope="module")
def campaign():
    campaign = table("ettes", "rule abilities book")
    campaign.call("homebrew write", file="ours", text=THORNS)
    campaign.do("add Kara class=barbarian level=2 melee=60 weapon=greataxe abilities=thorns")
    campaign.do('add Mira class=sorcerer level=2 spellcasting=60 "spells=frost shard"')
    campaign.do("foe Guard standard melee=85")
    return campaign


def test_a_cluster_gives_the_same_answers_from_the_command_line_and_from_python(campaign, monkeypatch):
    """One cluster serves them all: the one that --dask local starts, which is then also reached by its address."""
    monkeypatch.setattr("rollkeeper.forecast.parallel.processes.cores", lambda: 1)
    questions = (SWEEP, "worth thorns --fights 10")
    here, started = [campaign.do(line).result for line in questions], cluster._started

    def also_by_address(stack):
        client = started(stack)
        address, executor = client.scheduler.address, client.get_executor()
        assert address.startswith("tcp://127.0.0.1:")
        assert client.cluster.scheduler.http_server.address == "127.0.0.1"
        assert campaign.do(f"{questions[1]} --dask {address}").result == here[1]
        ranges = {"fights": 3, "show": "win,party_hp,daily_uses"}
        assert campaign.sweep("foes.melee=40,70", executor=executor, **ranges).result == here[0]
        with monkeypatch.context() as ours:
            ours.setattr("rollkeeper.odds.resuming._code_of", lambda _package: "other code")
            with pytest.raises(Refusal, match="this version"):
                campaign.do(f"{SWEEP} --dask {address}")
        return client

    monkeypatch.setattr(cluster, "_started", also_by_address)
    monkeypatch.setattr("rollkeeper.forecast.played.play_fight", None)
    assert campaign.do(f"{SWEEP} --dask local").result == here[0]
    assert here[1]["differed"] > 0


def test_a_scheduler_that_does_not_answer_is_named_with_the_remedy(campaign, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(Refusal, match=r"No Dask scheduler.*local"):
        campaign.do(f"{SWEEP} --dask 127.0.0.1:{silent.getsockname()[1]}")


def test_without_the_extra_the_remedy_is_to_install_it(campaign, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(Refusal, match="pip install"):
        campaign.do(f"{SWEEP} --dask local")


@pytest.mark.parametrize("line", [f"{SWEEP} --dask yes", f"{SWEEP} --dask 127.0.0.1:99999", "forecast --dask local"])
def test_what_is_no_cluster_or_no_sweep_is_refused(campaign, line):
    with pytest.raises(Refusal, match=r"Dask cluster is local|--dask"):
        campaign.do(line)


@pytest.mark.parametrize("command", ["forecast", "worth", "balance"])
def test_no_player_can_ask_for_one(campaign, command):
    with pytest.raises(Refusal, match="Only the GM"):
        campaign.seat("Kara").call(command, dask="local")
