import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollkeeper import Campaign, Refusal, UsageError
from rollkeeper.core.binding import bind, spell
from rollkeeper.text.grammar import parse_line

GAMES = ("ettes", "cphera")
ODD_WORDS = [
    '"',
    "=",
    ",",
    ":",
    "*",
    "--",
    "#",
    "00",
    "-1",
    "9" * 30,
    "²",
    "\x1b[31m",
    "\ud800",
    "party",
    "hp=",
    "--dice",
]


def table_of(game):
    return Campaign.scratch(game, sample=True, seed=1)._table


@pytest.mark.parametrize("game", GAMES)
def test_every_commands_example_is_understood_and_spells_back_to_the_same_call(game):
    table = table_of(game)
    commands, creatures = table.commands, {**table.state().creatures, "Bandit": table.state().creatures["Bandit 1"]}
    for command in commands.values():
        call = bind(parse_line(command.example, commands, creatures).call, commands, creatures)
        assert call.command == command.name
        assert bind(parse_line(spell(call, commands), commands, creatures).call, commands, creatures) == call


@pytest.mark.parametrize("game", GAMES)
@settings(max_examples=150, derandomize=True, deadline=None)
@given(data=st.data())
def test_any_line_gives_a_reply_or_a_printable_refusal(game, data):
    campaign = Campaign.scratch(game, seed=1)
    campaign.do("add Kara max_hp=30")
    examples = [each.example for each in campaign._table.commands.values() if each.scope == "scene"]
    words = data.draw(st.sampled_from(examples)).split()
    for word in data.draw(st.lists(st.sampled_from(ODD_WORDS) | st.text(max_size=5), max_size=3)):
        words.insert(data.draw(st.integers(1, len(words))), word)
    try:
        text = json.dumps(campaign.do(" ".join(words)).as_json(), ensure_ascii=False)
    except Refusal as refusal:
        text = str(refusal)
    assert b"\x1b" not in text.encode()


@pytest.mark.parametrize("faces", ["\x1b[31m", "\ud800", "5,\x1b[31m"])
def test_a_refusal_never_repeats_a_control_character(faces):
    with pytest.raises(Refusal) as refusal:
        Campaign.scratch("ettes").do(f"check 50 --dice {faces}")
    assert str(refusal.value).isprintable()


@pytest.mark.parametrize(
    "line", ["frobnicate", "fight", "damage Kara", "check Kara melee --loud", 'show "Kara', "undo now"]
)
def test_a_malformed_line_is_bad_usage(line):
    with pytest.raises(UsageError):
        Campaign.scratch("ettes", sample=True).do(line)


def test_a_line_past_the_limit_is_refused():
    with pytest.raises(UsageError, match="100,000"):
        Campaign.scratch("ettes").do("roll " + "1+" * 50_000)


def test_a_name_may_begin_with_an_equals_sign():
    campaign = Campaign.scratch("ettes")
    for line in ('add "=SUM(A1)" max_hp =9', "add Kara max_hp = 9", "damage Kara, =sum(a1) 2", "heal =SUM(A1) 1"):
        campaign.do(line)
    assert [(sheet["name"], sheet["hp"]) for sheet in campaign.do("show").result["characters"]] == [
        ("=SUM(A1)", 8),
        ("Kara", 7),
    ]


def with_bandits():
    campaign = Campaign.scratch("ettes")
    for name in ("Bandit", "Bandit --count 2", "Ogre", "Chief", '"Ogre Chief"'):
        campaign.do(f"add {name} max_hp=50 --foe")
    return campaign


@pytest.mark.parametrize(
    ("line", "hurt"),
    [
        ("damage Bandit 2 7", {"Bandit 2": 7}),
        ("damage Bandit 2 1d6 fire --dice 4", {"Bandit 2": 4}),
        ("damage Bandit 2", {"Bandit": 2}),
        ("damage Bandit 2 fire", {"Bandit": 2}),
        ("damage Bandit 2 + 3", {"Bandit": 5}),
        ("damage Bandit 2 --secret", {"Bandit": 2}),
        ("damage Bandit 1, Bandit 2 6 --half Bandit 2", {"Bandit 1": 6, "Bandit 2": 3}),
        ("damage Ogre Chief 5", {"Ogre Chief": 5}),
        ("set Ogre Chief hp=41", {"Ogre Chief": 9}),
        ("attack Ogre Chief --react none --dice 1,auto", {"Chief": None}),
    ],
)
def test_a_full_name_needs_no_quotes_though_its_first_word_is_a_name_too(line, hurt):
    campaign = with_bandits()
    campaign.do(line)
    lost = {each["name"]: 50 - each["hp"] for each in campaign.do("show").result["characters"] if each["hp"] < 50}
    assert lost == {name: amount or lost[name] for name, amount in hurt.items()}


def test_a_number_that_may_end_a_name_or_count_dice_is_refused():
    with pytest.raises(UsageError, match="double quotes"):
        with_bandits().do("damage Bandit 2 d6")


def test_a_name_may_begin_with_party():
    assert Campaign.scratch("ettes").do('add "Party Leader" max_hp=3').result == {"added": ["Party Leader"]}
    with pytest.raises(Refusal, match=r"Leader.* for add\."):
        Campaign.scratch("ettes").do("add Party Leader max_hp=3")


@pytest.mark.parametrize("game", ["ettes", "cphera"])
def test_the_commands_at_hand_are_those_that_reading_all_would_find(game):
    with Campaign.scratch(game) as campaign:
        commands = campaign._table.commands
        assert set(commands.at_hand) == {"roll", "show"}
        for name, command in commands.at_hand.items():
            assert [each for each in commands.values() if each.name.startswith(name)] == [command]
