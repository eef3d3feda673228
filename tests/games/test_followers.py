"""Creatures that belong to another: how they come, act, grow and go, and who runs them."""

import pytest

from rollkeeper import Campaign, Refusal
from rollkeeper.games import find_game

ENTRIES = """
[hound]
kind = "companion"
commanded = true
skills = { melee = 40 }
damage = "1d8"
adds_skill = true

[imp]
kind = "creature"
hp = "2 * {level}"
borrows = { melee = "nature" }
damage = ["1d4 + 1", "2d6 + 1"]

[calling]
kind = "ability"
effect = {}

[calling.actions.whistle]
steps = [{ do = "summon", entry = "hound" }]

[calling.actions.conjure]
steps = [{ do = "summon", entry = "imp", count = 2, lasts = "2 rounds" }]

[calling.actions.bind]
steps = [{ do = "apply", effect = "calling" }, { do = "summon", entry = "imp", tied = "calling" }]

[calling.actions.keep]
steps = [{ do = "apply", effect = "calling" }, { do = "prolong", entry = "imp", tied = "calling" }]
"""


@pytest.fixture
def gm(tmp_path):
    library = find_game("ettes").library
    with library.extended(ENTRIES, with_book=True), Campaign.create(tmp_path / "c", "ettes", seed=1) as campaign:
        play(
            campaign,
            "rule abilities book",
            "add Robin level=5 max_hp=40 nature=60 abilities=calling reaction=none",
            "add Finn level=1 max_hp=20",
            "add Ogre level=5 max_hp=60 melee=50 weapon=d6 abilities=calling reaction=none --foe",
        )
        yield campaign


def play(table, *lines):
    return [line for each in lines for line in table.do(each).log]


def sheets(gm):
    return {sheet["name"]: sheet for sheet in gm.do("show").result["characters"]}


def test_a_follower_has_no_place_in_the_order_and_acts_in_its_owners_turn(gm):
    play(gm, "use Robin whistle", "fight start Ogre,party")
    assert gm.do("show").result["order"] == ["Ogre", "Robin", "Finn"]
    with pytest.raises(Refusal, match="not Hound's turn"):
        gm.do("attack Hound Ogre")
    play(gm, "next", "attack Hound Ogre --dice 40,3")
    now = sheets(gm)
    assert (now["Ogre"]["hp"], now["Robin"]["ap"], now["Hound"]["flow"]) == (60 - 3 - 4, 4, 0)
    with pytest.raises(Refusal, match="no place of its own"):
        gm.do("fight move Hound --after Finn")


def test_it_takes_two_commands_a_round_and_one_free_move(gm):
    play(gm, "use Robin whistle", "fight start Robin,Ogre", "act Hound move", *["attack Hound Ogre --dice 90"] * 2)
    assert sheets(gm)["Robin"]["ap"] == 3
    with pytest.raises(Refusal, match="takes no more this round"):
        gm.do("attack Hound Ogre")


@pytest.mark.parametrize("line", ["set Robin ap=0", "effect Robin paralyzed"])
def test_an_owner_who_cannot_pay_gives_no_command(gm, line):
    play(gm, "use Robin whistle", "fight start Robin,Ogre", line)
    with pytest.raises(Refusal, match="who has 0 to give"):
        gm.do("attack Hound Ogre")


def test_a_command_that_waits_holds_the_owners_point(gm):
    play(gm, "use Robin whistle", "fight start Robin,Ogre", "set Robin ap=2", "attack Hound Ogre --dice 40")
    with pytest.raises(Refusal, match="holds 1 AP"):
        gm.do("attack Robin Ogre")


def test_it_dodges_with_its_own_point_and_has_no_other_reaction(gm):
    play(gm, "use Robin whistle", "fight start Ogre,Robin")
    with pytest.raises(Refusal, match="only Dodge"):
        gm.do("attack Ogre Hound --react parry")
    play(gm, "attack Ogre Hound --dice 40,10")
    assert (sheets(gm)["Hound"]["rp"], sheets(gm)["Robin"]["rp"]) == (0, 2)


def test_the_summoned_act_at_once_for_nothing_and_leave_when_their_time_is_up(gm):
    play(gm, "fight start Robin,Ogre", "use Robin conjure", 'attack "Imp 2" Ogre --dice 60,2,3')
    assert (sheets(gm)["Ogre"]["hp"], sheets(gm)["Robin"]["ap"], sheets(gm)["Imp 1"]["hp"]) == (60 - 6, 5, 10)
    play(gm, "next", "next", "next")
    assert "Imp 1" in sheets(gm)
    assert "Imp 1 is gone." in play(gm, "next")
    assert list(sheets(gm)) == ["Robin", "Finn", "Ogre"]
    play(gm, "undo")
    assert "Imp 2" in sheets(gm)


@pytest.mark.parametrize(
    "line", ["end-effect Robin calling", "end-effect Imp follower", "damage Imp 10", "damage Robin 40", "remove Robin"]
)
def test_one_that_is_tied_leaves(gm, line):
    play(gm, "use Robin bind", "fight start Robin,Finn,Ogre")
    assert "Imp is gone." in play(gm, line)
    assert "Imp" not in sheets(gm)


def test_one_that_is_prolonged_outlasts_its_time(gm):
    play(gm, "use Robin conjure", "use Robin keep", "time 1 hours")
    assert "Imp 2 is gone." in play(gm, "end-effect Robin calling")


def test_a_companion_grows_with_its_owner_through_a_rename_and_keeps_the_gms_changes(gm):
    play(gm, "use Robin whistle", "set Hound melee=55 name=Rex", "set Robin name=Rob level=6")
    rex = sheets(gm)["Rex"]
    assert (rex["level"], rex["max_hp"], rex["skills"]["melee"]) == (6, (6 + 3) * 6, 55)


def test_an_owner_keeps_one_companion_and_a_dead_one_comes_back_as_it_was(gm):
    play(gm, "use Robin whistle", "set Hound melee=55 name=Rex")
    with pytest.raises(Refusal, match="has Rex already"):
        gm.do("use Robin whistle")
    play(gm, "set Rex status=dead", "use Robin whistle")
    assert (sheets(gm)["Rex"]["hp"], sheets(gm)["Rex"]["skills"]["melee"]) == (45, 55)


def test_it_rests_with_the_party_and_is_left_out_of_a_group_check(gm):
    play(gm, "use Robin whistle", "damage Hound 10", "rest")
    assert sheets(gm)["Hound"]["hp"] == 35 + 5
    assert not any("Hound" in line for line in play(gm, "group athletics"))


def test_what_falls_due_for_it_falls_due_once_a_round(gm):
    play(gm, "use Robin whistle", "set Hound hp=10", "effect Hound mending regeneration=2", "fight start Robin,Ogre")
    play(gm, "next", "next")
    assert sheets(gm)["Hound"]["hp"] == 14


def test_a_forecast_and_odds_count_it(gm):
    play(gm, "remove Finn", "set Robin max_hp=8 melee=10", "set Ogre max_hp=12", "fight start Robin,Ogre")
    alone = gm.do("forecast --fights 200 --tactics plain").result["win"]
    play(gm, "use Robin conjure")
    assert gm.do("forecast --fights 200 --tactics plain").result["win"] > alone + 0.3
    assert gm.do('odds --of hit attack "Imp 1" Ogre').result["odds"]["true"] == "3/5"


def test_its_owners_player_runs_it_and_nobody_else(gm):
    robin, finn = gm.seat("Robin"), gm.seat("Finn")
    play(robin, "use Robin whistle")
    play(gm, "fight start Robin,Finn,Ogre")
    assert robin.do("attack Hound Ogre --dice 40,3").result["hit"]
    assert [sheet["name"] for sheet in robin.view()["followers"]] == ["Hound"]
    assert [each["name"] for each in finn.view()["order"]] == ["Robin", "Hound", "Finn", "Ogre"]
    assert finn.view()["followers"] == []
    with pytest.raises(Refusal, match="nobody else"):
        finn.do("attack Hound Ogre")


def test_its_player_answers_its_rolls(gm):
    robin = gm.seat("Robin")
    play(gm, "use Robin whistle", "check Hound melee --dice players")
    assert [prompt["who"] for prompt in robin.view()["waiting"]] == ["Hound"]
    assert gm.seat("Finn").view()["waiting"] == []
    assert robin.do("answer 20").result["level"] == "hard"


def test_a_foes_summons_are_foes_that_a_player_may_attack(gm):
    robin = gm.seat("Robin")
    play(gm, "fight start Ogre,Robin", "use Ogre bind", "next")
    imp = next(each for each in robin.view()["order"] if each["name"] == "Imp")
    assert (imp["foe"], imp["hp"]) == (True, None)
    assert "attack Robin Imp" in [option["command"] for option in robin.do("options Robin --bare").result["options"]]
    with pytest.raises(Refusal, match="nobody else"):
        robin.do("attack Imp Ogre")


def test_a_hidden_owner_stays_secret(gm):
    robin = gm.seat("Robin")
    play(gm, "set Ogre name=Witch", "add Shade max_hp=9 abilities=calling --foe --hidden", "use Shade whistle")
    assert "Hound" not in str(robin.view())
    play(gm, "reveal Hound", "fight start Shade,Robin", "attack Hound Robin --dice 40,3")
    view = robin.view()
    assert (view["turn"], [each["name"] for each in view["order"]]) == ("Hound", ["Hound", "Robin"])
    assert "Shade" not in str(view)
    assert "follower" not in str(view["order"])
