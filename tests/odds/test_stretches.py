"""Odds skip the part of a run that no changed roll bears on, and come to what replaying all of it does."""

import pytest

from rollkeeper import Campaign
from rollkeeper.dice.branching import Branch, Explorer
from rollkeeper.dice.readings import Pool
from rollkeeper.games.ettes.abilities import LIBRARY

BOOK = LIBRARY.edition(with_book=True).book
PATHS = [(key, path) for key in BOOK.keys_of("class") for path in BOOK[key].facts.paths]


def test_a_stretch_is_played_again_only_when_a_roll_up_to_its_end_has_changed():
    played = []

    def rule(dice):
        def roll():
            return dice.read(Pool(1, 2), None, "die")

        def outer():
            played.append("outer")
            return dice.recall(lambda: played.append("inner") or roll()), roll()

        return dice.recall(outer), roll(), dice.recall(lambda: played.append("last"))

    odds = Explorer().explore(rule)
    assert (len(odds.outcomes), set(odds.outcomes.values()), odds.total) == (8, {1}, 8)
    assert [played.count(each) for each in ("inner", "outer", "last")] == [2, 4, 8]


@pytest.mark.parametrize(("class_key", "path"), PATHS)
def test_the_odds_of_an_attack_are_those_of_replaying_every_run(class_key, path, monkeypatch):
    with Campaign.scratch("ettes", seed=1) as table:
        table.do("rule abilities book")
        for name, side in (("Kara", ""), ("Orc", "--foe")):
            table.do(f"add {name} class={class_key} path={path} level=6 melee=60 agility=50 weapon=dagger {side}")
        table.do("fight start Kara,Orc")
        table.do("set Orc hp=15")
        quick = table.do("odds attack Kara Orc --ganging-up")
        monkeypatch.setattr(Branch, "replays", False)
        assert table.do("odds attack Kara Orc --ganging-up").as_json() == quick.as_json()
