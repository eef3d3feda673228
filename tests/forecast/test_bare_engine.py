"""A forecast skips what only a reader needs, and keeps answers between steps. No fight may end otherwise for that."""

import os
import random

import pytest
from random_characters import build_at_random

from rollkeeper import Campaign
from rollkeeper.core.abilities.library import Library
from rollkeeper.core.stage import Stage
from rollkeeper.dice.streams import Streams
from rollkeeper.forecast import played
from rollkeeper.forecast.played import Matchup
from rollkeeper.forecast.tactics import ChosenTactics
from rollkeeper.games.ettes.abilities import LIBRARY

PARTIES = int(os.environ.get("FORECAST_HUNTS", "2"))
FIGHTS = 3


class Logged(Streams):
    """The same faces, with every rule taking the way that it takes at the table."""

    logs = True


def random_matchup(seed):
    """A party and a rival, of any class, path, perks, spells and gear, and two of the book's foes."""
    rng, campaign = random.Random(seed), Campaign.scratch("ettes", seed=seed)
    campaign.do("rule abilities book")
    level, book = rng.randint(1, 12), LIBRARY.edition(with_book=True).book
    for name in ("Ada", "Bran", "Rival"):
        build_at_random(campaign, name, rng, level=level, prefer={"melee", "spellcasting"})
        campaign.call("set", names=[name], fields={"items": rng.choice(book.keys_of("potion"))})
    campaign.do("set Rival side=foe")
    campaign.do("muster 2 Raider standard")
    return Matchup(campaign._table.game, campaign._table.state(), ChosenTactics(), seed)


def ending_of(matchup, number):
    outcome = played.play_fight(matchup.tactics, matchup.lineup, matchup.seed, number, keep_state=True)
    return outcome.rounds, outcome.ending, dict(outcome.state.creatures)


@pytest.mark.parametrize("seed", range(PARTIES))
def test_with_one_seed_a_forecast_and_the_bare_engine_end_each_fight_alike(seed, monkeypatch):
    matchup = random_matchup(seed)
    quickly = [ending_of(matchup, number) for number in range(FIGHTS)]
    remembering = Library.modifiers

    def afresh(library, *asked):
        library._last_modifiers = None, None, None, {}
        return remembering(library, *asked)

    monkeypatch.setattr(played, "Streams", Logged)
    monkeypatch.setattr(Stage, "survey", lambda stage, question: question(stage))
    monkeypatch.setattr(Library, "modifiers", afresh)
    # In another order, and with new tactics, so that nothing is known from the fights before.
    bare = Matchup(matchup.game, matchup.state, matchup.chosen, seed)
    assert [ending_of(bare, number) for number in reversed(range(FIGHTS))] == quickly[::-1]
