"""What the Barbarian and the Fighter ask of people at a table, and what they keep from them."""

import pytest

from rollkeeper import Campaign
from rollkeeper.campaign import read_line
from rollkeeper.core.request import GM
from rollkeeper.table.intent import rolled_by


@pytest.fixture
def gm():
    with Campaign.scratch("ettes", seed=1) as campaign:
        campaign.do("rule abilities book")
        campaign.do("add Finn max_hp=40 melee=50 weapon=7")
        campaign.do("add Ogre max_hp=200 melee=50 weapon=5 willpower=40 reaction=none --foe")
        yield campaign


def at_the_table(campaign, line):
    table = campaign._table
    request = read_line(table, line, GM)
    return table.submit(rolled_by("auto", request, table.commands[request.call.command]), GM)


def sheet(campaign, name):
    return campaign.do(f"show {name}").result


@pytest.mark.parametrize(("answer", "hp"), [("yes", 192), ("no", 200)])
def test_an_aura_asks_its_owner_whether_the_enemy_is_in_reach(gm, answer, hp):
    gm.do('add Kara class=barbarian level=16 path="primal titan"')
    gm.do("fight start Kara,Ogre")
    gm.do("use Kara rage --pick fire")
    assert [due["who"] for due in at_the_table(gm, "next").waiting] == ["Kara"]
    at_the_table(gm, f"answer {answer} --only")
    assert sheet(gm, "Ogre")["hp"] == hp


def test_an_aura_never_asks_a_player_about_a_hidden_enemy(gm):
    gm.do('add Kara class=barbarian level=16 path="primal titan"')
    gm.do("add Shade max_hp=20 --foe --hidden")
    gm.do("fight start Kara,Shade")
    gm.do("use Kara rage --pick fire")
    assert not at_the_table(gm, "next").waiting


def test_the_shift_of_an_element_is_offered_after_the_willpower_success(gm):
    gm.do('add Kara class=barbarian level=5 path="primal titan" willpower=60')
    gm.do("use Kara rage --dice 6,50,up")
    gm.do("damage Kara 5 fire")
    assert sheet(gm, "Kara")["temp_hp"] == 17


def test_the_surprised_barbarian_is_offered_a_free_rage(gm):
    gm.do("add Kara class=barbarian level=3")
    gm.do("fight start Ogre,Kara --surprise Ogre --dice yes")
    assert (sheet(gm, "Kara")["conditions"], sheet(gm, "Kara")["uses"]["rage"]) == (["rage"], 3)


def test_a_forced_rage_that_is_mastered_may_be_entered_and_ended_freely(gm):
    gm.do('add Kara class=barbarian level=6 path="rage knight" melee=60 willpower=40')
    gm.do("fight start Kara,Finn")
    gm.do("damage Finn 99 --dice 70,rage,temporary-hp")
    assert (sheet(gm, "Kara")["conditions"], sheet(gm, "Kara")["temp_hp"]) == (["tempered rage", "rage"], 0)
    gm.do('use Kara "end rage"')
    assert sheet(gm, "Kara")["conditions"] == []


def test_conduit_offers_to_pass_on_what_was_resisted(gm):
    gm.do('add Kara class=barbarian level=16 path="primal titan"')
    gm.do("damage Kara 10 acid --dice yes,ogre")
    assert sheet(gm, "Ogre")["hp"] == 196


def test_a_defender_is_offered_both_answers_to_a_weak_hit(gm):
    gm.do("add Tor class=fighter level=11 path=defender endurance=60 reaction=none")
    gm.do("fight start Ogre,Tor,Finn")
    gm.do("attack Ogre Tor --dice 40,yes,70,yes,finn,90,40")
    assert (sheet(gm, "Ogre")["conditions"], sheet(gm, "Ogre")["hp"], sheet(gm, "Finn")["rp"]) == (
        ["frightened"],
        193,
        1,
    )


def test_tactical_read_is_offered_as_an_enemy_misses(gm):
    gm.do("add Tor class=fighter level=12 melee=60")
    gm.do("fight start Ogre,Tor,Finn")
    gm.do("attack Ogre Finn --dice 90,yes,finn")
    assert gm.do("attack Finn Ogre --reaction --dice 90,40").result["hit"]
