"""A turn that plays itself is the same as its commands typed one by one, and one undo takes it back."""

import pytest
from msgspec.structs import replace

from rollkeeper import Campaign
from rollkeeper.campaign import read_line
from rollkeeper.core.errors import Code, Refusal
from rollkeeper.table.hosting import Host

KARA = "add Kara max_hp=200 melee=60 agility=40 weapon=d8 reaction=none"
ORC = "add Orc level=3 max_hp=90 melee=60 weapon=d6 --foe"
SEL = 'add Sel class=sorcerer level=6 spellcasting=70 "spells=frost nova,scorching burst" "prefers=scorching burst"'
MISS = "95"


def table_with(*lines, game="ettes"):
    table = Campaign.scratch(game, seed=2)
    for line in lines:
        table.do(line)
    return table


def fight(*lines):
    return table_with(KARA, ORC, *lines, "fight start Orc,Kara")


def titles(table, last=10):
    return [each["command"] for each in table.do(f"log --last {last}").result["entries"] if not each["undone"]]


def seen(table):
    return [each["lines"] for each in table.do("log --public").result["entries"]]


@pytest.mark.parametrize(
    ("game", "lines"),
    [
        ("ettes", [KARA, ORC, "effect Orc blessed melee=+5 --secret"]),
        ("ettes", [KARA, f"{ORC} --hidden"]),
        ("cphera", ["add Kara max_hp=90", "add Orc speed=8 endurance=8 weapon=1d8 --foe"]),
    ],
)
def test_a_turn_is_its_commands_typed_one_by_one_and_one_undo_takes_it_back(game, lines):
    played, by_hand = (table_with(*lines, "fight start Orc,Kara", game=game) for _ in range(2))
    before, reply = played.do("show").result, played.do("autoplay")
    assert reply.result == {"name": "Orc", "commands": ["attack Orc Kara", "attack Orc Kara", "next"], "ended": True}
    typed = [line for command in reply.result["commands"] for line in (f"> {command}", *by_hand.do(command).log)]
    assert reply.log == typed
    assert (played.do("show").result, titles(played), seen(played)) == (
        by_hand.do("show").result,
        titles(by_hand),
        seen(by_hand),
    )
    played.do("undo")
    assert played.do("show").result == before
    played.do("redo")
    assert played.do("show").result == by_hand.do("show").result


def test_two_turns_are_taken_back_one_at_a_time():
    table = fight()
    table.do("autoplay")
    table.do("autoplay")
    table.do("undo")
    assert table.do("show").result["turn"] == "Kara"


def test_real_dice_serve_its_commands_in_order_and_it_goes_on_as_they_are_answered():
    table = fight()
    with pytest.raises(Refusal, match="Too many dice"):
        table.do(f"autoplay --dice {MISS},{MISS},{MISS}")
    assert titles(table, 1) == ["fight start Orc,Kara"]
    reply = table.do(f"autoplay --dice {MISS},40")
    assert (reply.result["ended"], [due["why"] for due in reply.waiting]) == (False, ["damage"])
    with pytest.raises(Refusal, match="under way"):
        table.do("autoplay")
    table.do("answer 3")
    shown = table.do("show").result
    assert (shown["turn"], table.do("show Kara").result["hp"]) == ("Kara", 200 - 3 - 6)
    table.do("undo")
    assert titles(table, 20)[-4:] == ["fight start Orc,Kara", "undo", "undo", "undo"]


def test_a_player_chooses_each_reaction_and_reads_none_of_the_foes_numbers():
    table = fight("set Kara reaction=ask", "effect Orc sure target=+100")
    kara = table.seat("Kara")
    assert [due["who"] for due in table.do("autoplay").waiting] == ["Kara"]
    first = kara.do("answer none")
    assert (table.do("show Kara").result["hp"] < 200, [due["who"] for due in first.waiting]) == (True, ["Kara"])
    last = kara.do("answer none")
    assert last.log[-1] == "Kara's turn."
    assert not any(line.startswith(">") or "160" in line for line in first.log + last.log)


def test_a_seated_player_is_asked_as_by_the_gms_own_attack_and_the_undo_button_takes_back_what_has_landed():
    table = fight()
    inner, before = table._table, table.do("show").result
    host = Host(inner)
    host.take_seat("Kara")

    def press(line):
        return inner.submit(host.rolled_by("auto", host.given_by_gm(read_line(inner, line))))

    assert "dodge" in press(f"autoplay --dice {MISS},40").waiting[0]["options"]
    press("undo")
    assert (table.do("show").result, table.do("waiting").result["due"]) == (before, [])


def test_players_who_roll_their_own_dice_are_asked_for_those_alone():
    table = fight("set Kara reaction=best", "set Orc melee=100")
    assert [due["who"] for due in table.do("autoplay --dice players").waiting] == ["Kara"]
    table.do("cancel")
    assert (table.do("show").result["turn"], table.do("waiting").result["due"]) == ("Orc", [])


@pytest.mark.parametrize(
    ("lines", "line", "reason"),
    [
        ([], "autoplay", "No fight is on"),
        (["fight start Orc,Kara"], "autoplay Kara", "It is Orc's turn"),
        (["fight start Kara"], "autoplay Orc", "not in the fight"),
        (["fight start Orc,Kara"], "autoplay --foe-tactics cunning", "tactic"),
        (["fight start Orc,Kara", "attack Orc Kara --dice ask"], "autoplay", "under way"),
    ],
)
def test_it_is_refused_where_there_is_no_turn_to_play(lines, line, reason):
    with pytest.raises(Refusal, match=reason):
        table_with(KARA, ORC, *lines).do(line)


def test_only_the_gm_may_play_or_rank_a_turn():
    with pytest.raises(Refusal) as refused:
        fight().seat("Kara").do("autoplay")
    assert refused.value.code is Code.NOT_PERMITTED


def test_one_who_cannot_act_is_passed_over_and_stay_leaves_the_turn_open():
    reply = fight("effect Orc paralyzed").do("autoplay")
    assert (reply.result["commands"], "cannot act" in reply.log[0]) == (["next"], True)
    assert fight().do("autoplay --stay").result["ended"] is False


def test_the_turn_is_left_open_once_for_a_boss_who_may_act_as_it_ends():
    table = table_with(KARA, ORC, "add Ogre legendary_actions=2 --foe", "fight start Orc,Kara,Ogre")
    assert [table.do("autoplay").result["ended"] for _ in range(2)] == [False, True]


def test_tactics_choose_the_target_and_nobody_hidden_or_outside_the_fight_is_one():
    foes = ["add Rat max_hp=50 --foe", "add Imp max_hp=1 --foe --hidden", "add Cat max_hp=2 --foe"]
    table = table_with(KARA, ORC, *foes, "fight start Kara,Orc,Imp,Rat")
    assert set(table.do("autoplay --tactics focus --stay").result["commands"]) == {"attack Kara Rat"}


def test_followers_act_in_their_owners_turn_or_alone_by_name():
    robin = "add Robin level=3 ranged=60 weapon=shortbow abilities=animal_companion"
    lines = ["rule abilities book", robin, ORC, "use Robin animal --pick wolf", "fight start Robin,Orc"]
    actors = {line.split()[1] for line in table_with(*lines).do("autoplay --stay").result["commands"]}
    assert actors == {"Robin", "Wolf"}
    alone = table_with(*lines).do("autoplay Wolf").result
    assert ({line.split()[1] for line in alone["commands"]}, alone["ended"]) == ({"Wolf"}, False)


@pytest.mark.parametrize(("game", "orc"), [("ettes", ORC), ("cphera", "add Orc speed=8 endurance=8 weapon=1d8 --foe")])
def test_on_a_map_it_walks_round_a_wall_to_within_reach(game, orc):
    ground = ["map new Cave 9x6", "terrain wall C1,C2", "place Orc B1", "place Kara D1"]
    table = table_with("add Kara max_hp=200", orc, *ground, "fight start Orc,Kara", game=game)
    moved, attacked, *_ = table.do("autoplay").result["commands"]
    assert (moved.startswith("move Orc"), attacked) == (True, "attack Orc Kara")
    assert table.do("distance Orc Kara").result == {"hexes": 1, "sight": True}


def test_one_who_is_too_far_gets_as_near_as_it_can_and_an_archer_stays_and_shoots():
    ground = ["map new Field 40x3", "place Orc A1", "place Kara AN1"]
    table = fight(*ground)
    assert [line.split()[0] for line in table.do("autoplay").result["commands"]][-2:] == ["move", "next"]
    assert table.do("distance Orc Kara").result["hexes"] == 39 - 2 * 6 - 1
    archer = fight(*ground, "place Kara H1", "set Orc weapon=longbow ranged=60")
    assert archer.do("autoplay").result["commands"][0] == "attack Orc Kara"


def test_in_range_bands_it_closes_to_engage():
    commands = fight("band set Orc medium").do("autoplay").result["commands"]
    assert commands[:2] == ["band move Orc engaged Kara", "attack Orc Kara"]


def test_an_area_is_aimed_to_catch_the_most_and_spare_its_own_side():
    places = {"Sel": "A5", "Kara": "E5", '"Orc 1"': "F5", '"Orc 2"': "G5"}
    ground = ["map new Hall 14x10", *(f"place {name} {hex}" for name, hex in places.items())]
    table = table_with(
        "rule abilities book", SEL, KARA, f"{ORC} --count 2", *ground, 'fight start "Sel,Kara,Orc 1,Orc 2"'
    )
    reply = table.do("autoplay --dice 30,auto")
    assert " --at " in reply.result["commands"][0]
    hurt = [each["name"] for each in table.do("show").result["characters"] if each["hp"] < each["max_hp"]]
    assert hurt == ["Orc 1", "Orc 2"]


def test_a_player_is_offered_what_its_move_provokes_and_the_turn_goes_on_after_a_reopening(tmp_path):
    ground = ["map new Hall 9x5", "place Orc B2", "place Kara A2", "place Finn E2"]
    lines = [
        KARA,
        "add Finn max_hp=50 reaction=none",
        ORC,
        *ground,
        "effect Kara invisible",
        "fight start Orc,Kara,Finn",
    ]
    with Campaign.create(tmp_path / "c", "ettes", seed=2) as table:
        for line in lines:
            table.do(line)
        reply = table._table.submit(replace(read_line(table._table, "autoplay"), attended=True))
        assert [(due["who"], list(due["options"])) for due in reply.waiting] == [("Kara", ["yes", "no"])]
        table.do("set Orc name=Grusk")
    with Campaign(tmp_path / "c") as table:
        table.seat("Kara").do("answer no")
        while table.do("waiting").result["due"]:
            table.do("answer auto")
        assert ("attack Grusk Finn" in titles(table), table.do("show").result["turn"]) == (True, "Kara")


def test_a_corrected_die_keeps_its_place_in_the_turn():
    table = fight()
    before = table.do("show").result
    table.do(f"autoplay --dice {MISS}")
    table.do(f"correct 40 --was {MISS}")
    table.do("answer 3 --why damage")
    table.do(f"answer {MISS}")
    assert (table.do("show Kara").result["hp"], table.do("show").result["turn"]) == (200 - 3 - 6, "Kara")
    table.do("undo")
    assert table.do("show").result == before


@pytest.mark.parametrize(
    ("flags", "is_told"),
    [("--tactics plain", True), ("--foe-tactics plain", False), ("--tactics plain --foe-tactics default", False)],
)
def test_tactics_for_the_other_side_alone_are_pointed_out(flags, is_told):
    assert ("with --foe-tactics" in fight().do(f"autoplay --stay {flags}").log[0]) is is_told


@pytest.mark.parametrize(
    ("ground", "rages", "has_no_way"),
    [
        (["place Orc D2"], True, False),
        (["place Orc AD2"], False, False),
        (["place Orc H2", "terrain wall F1-F3"], False, True),
    ],
)
def test_a_daily_use_waits_until_an_opponent_is_within_reach(ground, rages, has_no_way):
    hild = "add Hild class=barbarian level=3 melee=70 weapon=greataxe prefers=rage"
    table = table_with("rule abilities book", hild, ORC, "map new Inn 30x3", "place Hild B2", *ground)
    table.do("fight start Hild,Orc")
    reply = table.do("autoplay")
    assert any("rage" in line.lower() for line in reply.result["commands"]) is rages
    assert ("Hild finds no way to Orc." in reply.log) is has_no_way
