"""Reach, range and sight hold for all the content, agree wherever they are asked, and give no secret away."""

import random

import pytest

from rollkeeper import Campaign
from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.actions import assess
from rollkeeper.core.board.hexes import hex_at
from rollkeeper.core.errors import Refusal
from rollkeeper.core.scene import Scene
from rollkeeper.dice.live import LiveDice
from rollkeeper.games.ettes.abilities import LIBRARY

EDITION = LIBRARY.edition(with_book=True)
AT_ANY_DISTANCE = {"in_sight", "anywhere"}


def table_with(*lines):
    table = Campaign.scratch("ettes")
    for line in ("rule abilities book", *lines):
        table.do(line)
    return table


def targeted_actions():
    """Those that anyone can take by name on a creature. An area is judged by its centre."""
    parts = [
        *EDITION.content.abilities.values(),
        *(p for key in EDITION.book.headings for p in EDITION.book[key].parts),
    ]
    aimed = (part for part in parts if part.kind == "action" and part.target != "none")
    return [part for part in aimed if not (part.area or part.tags & {"area", "unlisted"})]


def scene_with(*lines):
    with table_with("add Kara class=fighter level=20 weapon=sword", "add Orc max_hp=9 --foe", *lines) as table:
        return Scene(table._table.game, table._table.state(), LiveDice())


def is_out_of(word, scene, action):
    objections = assess(scene, Attempt("Kara", action.key, "Orc")).objections
    return any("Orc is out of" in each.reason and word in each.reason for each in objections)


def test_no_action_reaches_across_a_large_map_unless_its_data_says_so():
    scene, chance = scene_with("map new Plain 200x200"), random.Random(13)
    for action in targeted_actions():
        for name, columns in (("Kara", range(30)), ("Orc", range(170, 200))):
            scene.atlas = scene.atlas.with_place(name, hex_at(chance.choice(columns), chance.randrange(200)))
        is_stopped = is_out_of("reach", scene, action) or is_out_of("range", scene, action)
        says_so = max(action.range.numbers, default=0) > 200 if action.range else action.tags & AT_ANY_DISTANCE
        assert is_stopped is not bool(says_so), action.key


def test_every_action_reaches_the_next_hex_and_only_those_that_say_so_go_through_a_wall():
    beside = scene_with("map new Hall 9x9", "place Kara E4", "place Orc E5")
    walled = scene_with("map new Hall 9x9", "place Kara E4", "place Orc E6", "terrain wall E5")
    for action in targeted_actions():
        assert not is_out_of("", beside, action), action.key
        if not action.range:
            assert is_out_of("sight", walled, action) is ("anywhere" not in action.tags), action.key


def test_options_lists_what_play_allows_with_a_rider_that_reaches_further():
    lines = ("add Kara class=fighter melee=60 weapon=spear", "add Orc max_hp=9 --foe", "map new Hall 9x9")
    with table_with(*lines, "place Kara E1", "place Orc E4") as table:
        found = table.do("options Kara --bare").result
        assert [each["action"] for each in found["options"] if each["target"] == "Orc"] == [
            "Attack with Impaling Thrust"
        ]
        assert "3 hexes away, and Kara's reach is 1" in {e["action"]: e["reason"] for e in found["blocked"]}["Grapple"]


def test_the_log_says_what_the_map_adds():
    lines = ("add Finn max_hp=9 ranged=60 weapon=shortbow", "add Orc max_hp=9 --foe", "map new Road 3x30")
    with table_with(*lines, "place Finn A1", "place Orc A14") as table:
        assert "Orc is 13 hexes away: 2 increments past the range of 6." in table.do("attack Finn Orc --dice 90").log


def said_to(table, name, line):
    try:
        return str(table.seat(name).do(line).log)
    except Refusal as refusal:
        return str(refusal)


PARTY = ("add Kara class=fighter melee=90 weapon=greatsword", "add Finn max_hp=9 ranged=60 weapon=longbow")
FIELD = (*PARTY, "add Orc max_hp=99 reaction=none --foe", "map new Cave 20x20", "place Kara H9", "place Finn H15")


@pytest.mark.parametrize("line", ["attack Kara Orc", "attack Finn Orc", "attack Finn Orc --range 2", "shove Kara Orc"])
def test_a_foe_in_the_fog_is_out_of_a_players_sight_wherever_it_is(line):
    answers = set()
    for hex in ("H8", "H1"):
        with table_with(*FIELD, f"place Orc {hex}", "fog cover H1-H8", "reveal Orc") as table:
            answers.add(said_to(table, line.split()[1], line))
    [answer] = answers
    assert "out of sight" in answer


def test_a_shot_across_the_fog_does_not_tell_what_is_under_it():
    answers = set()
    for ground in ("wall", "difficult"):
        with table_with(*FIELD, "place Orc H8", f"terrain {ground} H12", "fog cover H12") as table:
            answers.add(said_to(table, "Finn", "attack Finn Orc"))
    [answer] = answers
    assert "out of sight" in answer


@pytest.mark.parametrize("secret", ["hide Imp", "fog cover I9,T20"])
def test_a_blow_spreads_to_no_foe_that_the_players_cannot_see(secret):
    logs = set()
    for hex in ("I9", "T20"):
        with table_with(*FIELD, "place Orc H8", "add Imp max_hp=9 --foe", secret, f"place Imp {hex}") as table:
            table.do("attack Kara Orc --use cleave --dice 50,1")
            logs.add(str(table.seat("Kara").view()["log"]))
    assert len(logs) == 1


@pytest.mark.parametrize(("flag", "refusal"), [("--range 1", "range of 2"), ("--ganging-up", "not ganging up")])
def test_only_the_gm_overrules_the_map(flag, refusal):
    with table_with(*FIELD, "place Orc H7") as table:
        assert refusal in said_to(table, "Kara", f"attack Kara Orc {flag}")


def test_homebrew_that_gives_no_range_is_refused_with_the_remedy():
    glare = "glare = { kind = 'ability', action = { target = 'other', %s steps = [{ do = 'say', text = 'Boo.' }] } }"
    lines = ("add Kara abilities=glare", "add Orc --foe", "map new Hall 9x9", "place Kara E1", "place Orc E4")
    with table_with(f'homebrew write ours "{glare % ""}"', *lines) as table:
        with pytest.raises(Refusal, match="give it a range in its homebrew file"):
            table.do("use Kara glare Orc")
        with pytest.raises(Refusal) as refused:
            table.do("shove Kara Orc")
        assert "homebrew" not in str(refused.value)
        table.do(f'homebrew write ours "{glare % "range = 3,"}"')
        assert "Boo." in table.do("use Kara glare Orc").log
