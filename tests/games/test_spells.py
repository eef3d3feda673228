"""What a spell says in the log, what players learn of a foe's, and that a spell which waits can be saved."""

import pytest

from rollkeeper import Campaign


@pytest.fixture
def gm(tmp_path):
    with Campaign.create(tmp_path / "c", "ettes", seed=1) as campaign:
        campaign.do("rule abilities book")
        campaign.do("add Tor max_hp=100 reaction=none")
        campaign.do("add Ogre max_hp=200 reaction=none --foe")
        yield campaign


def sorcerer(gm, level, spells, more=""):
    gm.do(f'add Sel class=sorcerer level={level} spellcasting=70 "spells={spells}" {more}')


def said(reply):
    return "\n".join(reply.log)


def test_a_spell_with_a_range_provokes_and_one_by_touch_does_not(gm):
    sorcerer(gm, 1, "Spark Bolt,Chill Touch")
    gm.do("fight start Sel,Ogre")
    assert "provokes a Reaction Attack" in said(gm.do('cast Sel "spark bolt" Ogre'))
    assert "Reaction Attack" not in said(gm.do('cast Sel "chill touch" Ogre'))


def test_flawless_casting_provokes_nothing(gm):
    sorcerer(gm, 7, "Spark Bolt", "path=spellweaver")
    gm.do("fight start Sel,Ogre")
    assert "That provokes no Reaction Attack, by flawless casting." in gm.do('cast Sel "spark bolt" Ogre').log


@pytest.mark.parametrize(
    ("spell", "rider", "area"),
    [
        ("scorching ray", "widen", "Line 10"),
        ("scorching ray", "spell shaping:cone", "Cone 4"),
        ("scorching ray", "spell shaping:blast", "Blast 3"),
        ("frost nova", "spell shaping:line", "Line 9"),
        ("pit of acid", "widen", "11 hexes"),
    ],
)
def test_an_area_is_widened_or_reshaped_by_the_books_sums(gm, spell, rider, area):
    sorcerer(gm, 5, spell, "path=spellweaver abilities=widen")
    assert f"area is {area}." in said(gm.do(f'cast Sel "{spell}" Ogre --use "{rider}"'))


def test_misty_step_takes_an_ally_along_only_on_a_critical(gm):
    sorcerer(gm, 5, "Misty Step")
    plain, critical = (gm.do(f'cast Sel "misty step" --pick Tor --dice {face}').log for face in (50, 5))
    assert "Sel teleports up to 4 hexes." in plain
    assert "Tor teleports up to 4 hexes." not in plain
    assert "Tor teleports up to 4 hexes." in critical


@pytest.mark.parametrize(("face", "allies"), [(50, 6), (5, 8)])
def test_a_masters_dimension_door_takes_six_allies_or_eight_on_a_critical(gm, face, allies):
    sorcerer(gm, 14, "Dimension Door")
    names = gm.do("add Guard max_hp=9 --count 8").result["added"]
    reply = gm.do(f'cast Sel "dimension door" "{",".join(names)}" --dice {face}')
    assert sum(line.endswith("teleports up to 80 hexes.") for line in reply.log) == allies + 1


@pytest.mark.parametrize(("face", "hexes"), [(50, 3), (5, 6)])
def test_earth_glide_is_at_half_speed_unless_it_was_a_critical(gm, face, hexes):
    sorcerer(gm, 14, "Earth Glide")
    gm.do(f'cast Sel "earth glide" --dice {face}')
    assert f"Sel moves up to {hexes} hexes" in said(gm.do("use Sel move --use gliding"))


def test_a_spell_that_is_cast_again_ends_under_its_own_name(gm):
    sorcerer(gm, 1, "Mana Barrier")
    gm.do('cast Sel "mana barrier" --dice 50')
    assert "Sel is no longer sustaining Mana Barrier." in gm.do('cast Sel "mana barrier" --dice 5').log


def test_every_cast_that_options_lists_can_be_typed(gm):
    spells = "Frost Nova,Energy Orb,Levitate,Rune Spell,Arcane Barrage,Message"
    sorcerer(gm, 10, spells, "path=wild abilities=split,widen")
    gm.do("fight start Sel,Ogre,Tor")
    lines = [
        each["command"] for each in gm.do("options Sel --bare").result["options"] if each["command"].startswith("cast")
    ]
    assert 'cast Sel "energy orb" Ogre --pick ice --use split' in lines
    for line in lines:
        assert "cast" in gm.do(line).result
        gm.do("undo")


def test_players_learn_neither_a_foes_mana_nor_its_numbers_nor_its_spells(gm):
    gm.do('add Lich max_hp=50 level=10 spellcasting=83 mana=937 "spells=Spark Bolt,Mana Barrier,Toxic" --foe')
    gm.do('set Lich "perks=Elemental Affinity:journeyman"')
    gm.do('choose Lich "elemental affinity" shock')
    gm.do("fight start Lich,Tor")
    gm.do('cast Lich "mana barrier" --dice 50')
    gm.do('cast Lich "spark bolt" Tor --dice 50,1,1')
    seen = repr(gm.seat("Tor").view())
    assert "Spark Bolt" in seen
    for secret in ("936", "937", " 83", "Toxic", "affinity", "8 Spellcasting"):
        assert secret not in seen


def test_a_spell_that_is_held_back_outlasts_reopening_and_a_new_name(gm, tmp_path):
    sorcerer(gm, 5, "Spark Bolt", "path=spellweaver abilities=maximize")
    gm.do('cast Sel "spark bolt" Ogre --use "maximize,spell shaping:delay_1" --dice 30')
    gm.do("set Ogre name=Grum")
    with Campaign(tmp_path / "c") as again:
        again.do("next")
        assert again.sheet("Grum")["hp"] == 200 - (8 + 7 + 1)


def test_options_aims_a_burst_at_an_enemy(gm):
    sorcerer(gm, 5, "Frost Nova")
    lines = [
        each["command"] for each in gm.do("options Sel --bare").result["options"] if each["command"].startswith("cast")
    ]
    assert lines[0] == 'cast Sel "frost nova" Ogre'


def test_an_area_in_which_nobody_is_named_says_so(gm):
    sorcerer(gm, 5, "Frost Nova")
    assert "Nobody was named as within Frost Nova." in gm.do('cast Sel "frost nova" --dice 50').log
