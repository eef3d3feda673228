"""Each row of the game's tables, written out here apart from the data file."""

import pytest

from rollkeeper import Campaign


@pytest.fixture
def table():
    with Campaign.scratch("cphera") as campaign:
        campaign.do("add Dummy max_hp=1000 endurance=1 agility=0 --foe")
        yield campaign


@pytest.mark.parametrize(
    ("abilities", "sides"),
    [("endurance", 12), ("strength", 10), ("speed", 8), ("agility willpower intuition", 6), ("intellect charisma", 4)],
)
def test_each_primary_ability_has_its_hit_die(table, abilities, sides):
    for ability in abilities.split():
        assert table.do(f"add Ila primary={ability},charisma --dice ask").waiting[0]["sides"] == sides


@pytest.mark.parametrize(
    ("track", "saves"),
    [
        ("fortitude_track=good", "1 1 2 3 3 4 5 5 6 7 8 9 9 10 11 11 12 13 13 14"),
        ("", "1 1 2 2 3 3 4 4 5 5 6 6 7 7 8 8 9 9 10 10"),
        ("fortitude_track=poor", "0 0 0 1 1 1 2 2 2 3 3 3 4 4 4 5 5 5 6 6"),
    ],
)
def test_fortitude_is_the_tracks_base_save_plus_endurance_and_the_default_track_is_fair(table, track, saves):
    for level, base in enumerate(saves.split(), 1):
        table.do(f"set Dummy level={level} {track}")
        assert table.sheet("Dummy")["fortitude"] == int(base) + 1


@pytest.mark.parametrize(
    ("actions", "ap"), [("move draw", 1), ("stand feint bash", 2), ("trip disarm grapple spell", 4), ("charge", 6)]
)
def test_each_action_has_its_cost_which_doubles_at_0_hp(table, actions, ap):
    table.do("add Ila max_hp=9 speed=20")
    table.do("effect Ila prone")
    table.do("fight start Ila")
    for hp, cost in ((9, ap), (0, 2 * ap)):
        table.do(f"set Ila hp={hp}")
        for action in actions.split():
            table.do(f"act Ila {action}")
            assert table.sheet("Ila")["ap"] == 20 - cost
            table.do("undo")


@pytest.mark.parametrize(
    ("weapon", "count", "sides", "threat", "multiplier", "types", "ap"),
    [
        ("unarmed", 1, 6, 20, 2, "bludgeoning", 4),
        ("knife", 1, 3, 20, 2, "slashing piercing", 4),
        ("club", 1, 4, 20, 2, "bludgeoning", 4),
        ("mace", 1, 6, 20, 2, "bludgeoning", 4),
        ("handaxe", 1, 6, 20, 3, "slashing", 4),
        ("morningstar", 1, 8, 20, 2, "bludgeoning piercing", 4),
        ("spear", 1, 8, 20, 3, "piercing", 4),
        ("greatclub", 2, 6, 20, 2, "bludgeoning", 4),
        ("dagger", 1, 4, 19, 2, "slashing piercing", 4),
        ("shortsword", 1, 6, 19, 2, "piercing", 4),
        ("longsword", 1, 8, 19, 2, "slashing", 4),
        ("shortbow", 6, 4, 20, 4, "piercing", 4),
        ("longbow", 6, 6, 20, 4, "piercing", 6),
    ],
)
def test_each_weapon_has_its_dice_critical_types_and_cost(table, weapon, count, sides, threat, multiplier, types, ap):
    table.do(f"add Ila max_hp=9 strength=0 speed=20 weapon={weapon}")
    table.do("fight start Ila,Dummy")
    [due] = table.do(f"attack Ila Dummy --dice {threat - 1}").waiting
    assert (due["count"], due["sides"]) == (count, sides)
    for kind in types.split():
        reply = table.do(f"attack Ila Dummy --type {kind} --dice {threat},15{',1' * count}")
        assert (reply.result["damage"], table.sheet("Ila")["ap"]) == (count * multiplier, 20 - ap)
        assert (table.sheet("Dummy")["hp"] == 1000) == (weapon == "unarmed")
        table.do("undo")
    assert f" {types.split()[0]}." in " ".join(table.do("attack Ila Dummy --dice 15,auto").log)


def test_the_gm_is_warned_before_the_end_of_a_boost_would_kill(table):
    table.do("add Orm level=10 primary=charisma endurance=4 hit_rolls=3,3,3,3,3,3,3,3,3,3")
    table.do("effect Orm vigor endurance=+4 --rounds 2")
    assert "vigor ends" not in str(table.do("show").reports)
    table.do("set Orm hp=16")
    assert "when vigor ends: dead at -4 HP" in str(table.do("show").reports)
