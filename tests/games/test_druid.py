"""What the Druid's abilities tell the table, where no sheet changes. The values are model-labelled."""

import pytest

from rollkeeper import Campaign


def last_log(level, *lines):
    with Campaign.scratch("ettes", seed=1) as table:
        table.do("rule abilities book")
        table.do(f"add Oda class=druid level={level} spellcasting=60 melee=60")
        table.do("add Ogre max_hp=200 reaction=none --foe")
        return " ".join([table.do(line) for line in lines][-1].log)


@pytest.mark.parametrize(
    ("level", "spell", "rest", "told"),
    [
        (5, "Druidcraft", "--dice 50", "2 at a time, within 3 hexes"),
        (17, "Druidcraft", "--dice 3", "5 at a time, within 6 hexes"),
        (10, "Poison Sense", "--dice 50", "within 10 hexes"),
        (10, "Poison Sense", "--dice 3", "antidote"),
        (10, "Stone Shape", "--dice 50", "up to 3 cu ft of stone"),
        (17, "Wood Shape", "--dice 3", "up to 10 cu ft of wood"),
        (17, "Thorn Whip", "Ogre --dice 50,1,1,1,1", "Ogre is pulled 3 hexes"),
        (14, "Gale Force", "Ogre --dice 50,1,1,1,90", "Ogre is pushed 4 hexes"),
        (5, "Pheromone Trail", "Ogre --dice 3", "magical beasts within 20 hexes"),
        (10, "Rapid Decay", "--pick vegetation --dice 50", "4 hexes of plants"),
        (14, "Woodland Step", "--dice 50", "Oda teleports up to 50 hexes"),
    ],
)
def test_a_spell_says_the_figure_of_its_row(level, spell, rest, told):
    assert told in last_log(level, f'set Oda "spells={spell}"', f'cast Oda "{spell}" {rest}')


@pytest.mark.parametrize(("level", "told"), [(5, "Ogre is pulled 1 hex"), (10, "immune to forced movement")])
def test_bark_skin_stops_forced_movement_from_expert(level, told):
    spells, bark = 'set Oda "spells=Bark Skin,Thorn Whip"', 'cast Oda "bark skin" Ogre --dice 50'
    assert told in last_log(level, spells, bark, 'cast Oda "thorn whip" Ogre --dice 50,1,1')


@pytest.mark.parametrize(
    ("shape", "lines", "told"),
    [
        ("aerial", ['attack Oda Ogre --use "talon rake" --dice 50,1'], "2 hexes, and provokes no Reaction Attack"),
        ("agile", ['use Oda "nimble escape"', "use Oda move"], "provokes no Reaction Attack"),
        ("agile", ["attack Oda Ogre --use pounce --dice 90"], "moves up to 3 hexes"),
        ("aquatic", ["attack Oda Ogre --use ram --dice 50,1"], "Ogre is pushed 2 hexes"),
        ("vermin", ["use Oda move --use skitter"], "provokes no Reaction Attack"),
    ],
)
def test_a_shapes_flow_action_says_how_anyone_moves(shape, lines, told):
    assert told in last_log(1, f"use Oda wildshape --pick {shape}", *lines)


@pytest.mark.parametrize(("riders", "told"), [("", "Ogre resists"), ("--use predictive", "Ogre fails to resist")])
def test_a_predictive_spell_needs_one_level_more_of_agility(riders, told):
    setup = "set Oda path=spiritcaller spells=Stumble", "choose Oda eidolon witness", "set Ogre agility=60"
    assert told in last_log(11, *setup, f"cast Oda stumble Ogre --pick ledge {riders} --dice 50,31")
