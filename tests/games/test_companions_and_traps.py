"""The book's companions and traps, where a script cannot show them: offers, secrets, files and others' abilities."""

import pytest

from rollkeeper import Campaign, Refusal
from rollkeeper.games import find_game

HAZARDS = """
[hazards]
kind = "ability"

[hazards.effects.masked]
modifiers = [{ stat = "immune", when = "airborne" }]

[hazards.actions.gust]
target = "other"
steps = [{ do = "push", to = "other", amount = 2 }]

[hazards.actions.rockfall]
target = "other"
picks = ["agility", "endurance"]
steps = [
    { do = "resist", when = "pick:agility", rolls = ["agility"] },
    { do = "resist", when = "pick:endurance", rolls = ["endurance"] },
    { do = "damage", to = "other", amount = 10, halve = "resisted" },
]
"""


@pytest.fixture
def gm(tmp_path):
    library = find_game("ettes").library
    with library.extended(HAZARDS, with_book=True), Campaign.create(tmp_path / "c", "ettes", seed=1) as campaign:
        play(
            campaign,
            "rule abilities book",
            "add Robin class=hunter level=7 path=pathfinder max_hp=50 survival=55 reaction=none",
            "set Robin abilities=plant_companion",
            "add Ogre class=hunter level=2 max_hp=60 melee=50 survival=55 weapon=10 reaction=none --foe",
            "set Ogre abilities=hazards",
        )
        yield campaign


def play(table, *lines):
    return [line for each in lines for line in table.do(each).log]


def sheets(table):
    return {sheet["name"]: sheet for sheet in table.do("show").result["characters"]}


@pytest.mark.parametrize(("skill", "roll", "lost"), [("agility", 40, 0), ("agility", 41, 10), ("endurance", 30, 5)])
def test_a_fox_takes_nothing_where_agility_would_halve_the_damage(gm, skill, roll, lost):
    play(gm, 'use Robin "animal companion" --pick fox', f"use Ogre rockfall Fox --pick {skill} --dice {roll}")
    assert sheets(gm)["Fox"]["hp"] == 63 - lost


def test_a_root_anchor_cannot_be_pushed_while_it_is_rooted(gm):
    play(gm, 'use Robin "plant companion" --pick "root anchor"')
    assert "Root Anchor is pushed 2 hexes." in play(gm, "use Ogre gust Root")
    assert "Root Anchor is pushed 2 hexes." not in play(gm, "use Root immovable", "use Ogre gust Root")


def test_a_spine_wall_that_is_always_taken_blocks_one_attack_a_round(gm):
    play(gm, 'use Robin "plant companion" --pick "thorn shield"', 'offer Thorn "spine wall" always')
    play(
        gm, "fight start Ogre,Robin", "attack Ogre Robin --dice 50,20", "set Thorn rp=1", "attack Ogre Robin --dice 50"
    )
    assert sheets(gm)["Robin"]["hp"] == 40


def test_a_companion_makes_its_death_saves_though_its_trainer_is_dead(gm):
    play(gm, 'use Robin "animal companion" --pick wolf', "fight start Ogre,Robin", "set Robin status=dead")
    play(gm, "damage Wolf 63", "next --dice 20")
    assert sheets(gm)["Wolf"]["death_successes"] == 1


def test_another_companion_takes_the_place_of_a_dead_one(gm):
    play(gm, 'use Robin "animal companion" --pick wolf', "set Wolf status=dead")
    play(gm, 'use Robin "animal companion" --pick bear')
    assert list(sheets(gm)) == ["Robin", "Ogre", "Bear"]
    play(gm, "undo")
    assert sheets(gm)["Wolf"]["status"] == "dead"


def test_a_rest_gives_back_a_companions_daily_use_and_not_its_training(gm):
    play(
        gm,
        'use Robin "animal companion" --pick wolf',
        'use Wolf "howl rally"',
        "use Wolf training --pick melee",
        "rest",
    )
    uses = sheets(gm)["Wolf"]["uses"]
    assert (uses["howl rally"], uses["training"]) == (1, 6 - 1)


def _prepare(gm):
    play(gm, 'use Robin "animal companion" --pick wolf', "use Wolf training --pick melee", "set Wolf name=Rex")
    play(gm, 'use Robin "snare trap" --dice 30', "set Robin name=Rob")


def _is_as_it_was(table):
    play(table, "level-up Rob", "fight start Rob,Ogre", "attack Rex Ogre --dice 45,1")
    play(table, 'use Rob "spring snare trap" Ogre --dice 10')
    now = sheets(table)
    assert (now["Rex"]["level"], now["Rex"]["uses"]["training"], now["Rob"]["ap"]) == (8, 7 - 1, 4)
    assert (now["Ogre"]["hp"], now["Ogre"]["conditions"]) == (60 - 1 - 4, ["restrained"])


@pytest.mark.parametrize("ending", ["csv", "json", "xlsx"])
def test_a_party_file_keeps_a_companion_and_a_placed_trap(gm, tmp_path, ending):
    _prepare(gm)
    play(gm, f'export "{tmp_path}/party.{ending}"')
    with Campaign.scratch("ettes", seed=1) as other:
        play(other, "rule abilities book", f'import "{tmp_path}/party.{ending}"')
        _is_as_it_was(other)


def test_reopening_keeps_a_companion_and_a_placed_trap(gm, tmp_path):
    _prepare(gm)
    with Campaign(tmp_path / "c") as again:
        _is_as_it_was(again)


def test_players_learn_of_a_foes_trap_only_by_finding_it(gm):
    robin = gm.seat("Robin")
    play(gm, 'use Ogre "field crafting" --pick caltrops', "use Ogre caltrops --dice 50")
    play(gm, "trap detect Robin Ogre --dice 90")
    seen = str([robin.view()["log"], robin.view()["order"]]).lower()
    assert not [word for word in ("caltrops", "trap", "craft", "survival") if word in seen]
    play(gm, "trap detect Robin Ogre --dice 3")
    assert "Robin notices a trap: Caltrops." in str(robin.view()["log"])


def test_a_trap_that_needs_a_hand_is_not_sprung_by_one_who_is_down(gm):
    play(gm, 'use Robin "flash powder" --dice 50', "fight start Robin,Ogre", "effect Robin paralyzed")
    with pytest.raises(Refusal, match="cannot act"):
        gm.do('use Robin "spring flash powder" Ogre')
    play(gm, 'use Robin "spring flash powder" Ogre --pick timed --dice 90')
    assert "blind" in sheets(gm)["Ogre"]["conditions"]


def test_mist_and_spores_do_nothing_to_one_who_is_immune_to_what_is_airborne(gm):
    play(gm, 'use Robin "plant companion" --pick "spore drifter"', "effect Ogre masked --lasting")
    play(gm, 'use Spore "toxin cloud" Ogre', 'use Robin "poison mist" Ogre --dice 50,90')
    assert sheets(gm)["Ogre"]["conditions"] == ["masked"]
