"""What a newcomer gets wrong in homebrew is refused in plain words, with its place and its remedy."""

import re

import pytest

from rollkeeper import Campaign, Refusal
from rollkeeper.core.abilities.copying import addressed, renamed
from rollkeeper.core.abilities.review import faults_in
from rollkeeper.games.ettes.abilities import LIBRARY

SPELL = "[zap]\nkind = 'spell'\n"
AIMED = SPELL + "[zap.action]\ntarget = 'other'\n"
ABILITY = "[zap]\nkind = 'ability'\n"
ACTION = ABILITY + "[zap.action]\n"
CLASS = "[zap]\nkind = 'class'\nhit_die = 'd8'\n"
PERK = "[zap]\nkind = 'perk'\n"
POOL = "pool = { size = 2, refills = 'rest' }\n"
WHOM = 'does not say whom it is for. Add to = "other"'


@pytest.fixture
def table():
    with Campaign.scratch("ettes", seed=1) as table:
        table.do("rule abilities book")
        yield table


def write(table, text):
    return table.call("homebrew write", file="ours", text=text)


def refusal_of(table, text):
    with pytest.raises(Refusal) as refusal:
        write(table, text)
    return str(refusal.value)


@pytest.mark.parametrize(
    ("text", "place", "told"),
    [
        (AIMED + "steps = [{ do = 'damage', amount = '3d6' }]", "action: steps[0]", WHOM),
        (AIMED + "each = [{ do = 'apply', effect = 'prone' }]", "action: each[0]", WHOM),
        (ACTION + "target = 'anyone'\nsteps = [{ do = 'stabilize' }]", "action: steps[0]", WHOM),
        (
            ACTION + "steps = [{ do = 'each', among = 'allies', steps = [{ do = 'heal', amount = 1 }] }]",
            "action: steps[0].steps[0]",
            WHOM,
        ),
        (ABILITY + "triggers = [{ on = 'hits', steps = [{ do = 'heal', amount = 1 }] }]", "triggers[0].steps[0]", WHOM),
        (SPELL + POOL + "[zap.action]", "pool", "Add zap = 1 to the cost"),
        (ABILITY + "[zap.pools.sparks]\nsize = 1\nrefills = 'rest'", "pools.sparks", "Nothing spends or reads"),
        (SPELL + "lists = ['wich']", "lists", "Did you mean witch?"),
        (SPELL + "lists = ['barbarian']", "lists", "no spell list"),
        (SPELL + "sustained = true\ncritical_lasts = 'ages'", "critical_lasts", "ages"),
        (CLASS + "features = { raeg = 1 }", "features", "Did you mean rage?"),
        (CLASS + "features = { rage = 99 }", "features", "Nobody has the level"),
        (CLASS + "paths = ['rage']", "paths", "no path called"),
        (CLASS + "equipment = ['nothing']", "equipment", "no item called"),
        (CLASS + "weapons = ['swords']", "weapons", "Did you mean sword?"),
        (CLASS + "armor = ['shield']", "armor", "Did you mean shields?"),
        (CLASS + "spells = 'wich'", "spells", "Did you mean witch?"),
        (PERK + "needs = ['raeg']", "needs", "Did you mean rage?"),
        (PERK + "proficiency = 'swrod'", "proficiency", "Did you mean sword?"),
        (PERK + "skills = { mele = 50 }", "skills", "Did you mean melee?"),
        ("[zap]\nkind = 'trait'\nancestry = 'Dwarv'", "ancestry", "Did you mean Dwarf?"),
        ("[zap]\nkind = 'flow_action'\ncategory = 'axes'", "category", "Did you mean axe?"),
        (ABILITY + "pool = { size = 2, refills = 'day' }", "pool: refills", "turn, round, fight, rest, session or"),
        (ABILITY + "pool = 2", "pool", "{ size = ..., refills = ... }"),
        (ABILITY + "pool = { size = 2 }", "pool", "It needs refills. Give turn, round"),
        (SPELL + "sustained = 'yes'", "sustained", "Give true or false"),
        (ACTION + "cost = 2", "action: cost", "in braces"),
        (ACTION + "steps = [{ do = 'heal', amout = 1 }]", "action: steps[0]", "Did you mean amount?"),
        (
            AIMED + "steps = [{ do = 'say', text = 'Hi' }, { do = 'heal', to = 'me', amount = '1d8 + Endurance' }]",
            "action: steps[1].amount",
            'in braces, as in "1d8 + {endurance modifier}"',
        ),
        (AIMED + "each = [{ do = 'spell_damage', amount = 1, type = 'frie' }]", "action: each[0]: type", "mean fire?"),
        (SPELL + "description = 'Zap!'", 'There is no field of a spell called "description"', "reminder"),
        (SPELL + "mana = 2", 'There is no field of a spell called "mana"', "tier gives its mana"),
        (SPELL + "range = 6", "range", "Put it under [zap.action]"),
        ("[zap]\nkind = 'foe'\nweapon = 'claws 2d8 slashing'", "weapon", 'Write "claws: 2d8 slashing"'),
    ],
)
def test_a_mistake_is_refused_with_the_writers_own_place_and_a_remedy(table, text, place, told):
    refusal = refusal_of(table, text)
    assert re.match(re.escape(f"ours, [zap]: {place}") + "[:.] ", refusal)
    assert told in refusal and "`" not in refusal


def test_a_step_that_says_whom_it_is_for_lands_there_and_one_word_serves_as_a_list(table):
    steps = "tags = 'hostile'\nsteps = { do = 'damage', to = 'other', amount = '3d6', type = 'poison' }"
    write(table, SPELL + "lists = 'witch'\n[zap.action]\ntarget = 'other'\n" + steps)
    table.do("add Ada max_hp=20 spellcasting=60 spells=zap")
    table.do("add Orc max_hp=20 --foe")
    table.do("cast Ada zap Orc --dice 50,1,2,3")
    assert [table.sheet(name)["hp"] for name in ("Ada", "Orc")] == [20, 14]


@pytest.mark.parametrize(
    "text",
    [
        ACTION + "steps = [{ do = 'heal', amount = 1 }]",
        ABILITY + POOL + "modifiers = [{ stat = 'dr', add = 'left:zap' }]",
        ABILITY + POOL + "[zip]\nkind = 'ability'\n[zip.action]\ncost = { zap = 1 }",
        AIMED + "each = [{ do = 'spell_damage', amount = '1d6', type = 'fire' }]",
        "[zap]\nkind = 'trait'\nancestry = 'Lizardfolk'",
    ],
)
def test_what_can_mean_only_one_thing_is_taken(table, text):
    assert write(table, text).result == {"file": "ours"}


def test_a_copy_of_homebrew_spends_its_own_pool(table):
    write(table, ABILITY + POOL + "[zap.action]\ncost = { ap = 1, zap = 1 }")
    table.do("homebrew copy zap Spark")
    table.do("add Ada max_hp=20 abilities=spark")
    table.do("use Ada spark")
    assert table.sheet("Ada")["uses"] == {"spark": 1}


def test_the_faults_of_all_entries_and_foes_are_told_at_once(table):
    foe = "[imp]\nkind = 'foe'\nabilities = ['Zip']\nmele = 4\nweapon = 'claws d8'\n"
    lines = refusal_of(table, SPELL + "lists = 'wich'\n[zip]\nkind = 'ability'\npool = 2\n" + foe).splitlines()
    assert lines[0] == "There are 4 things to correct."
    assert [line.split(": ")[:2] for line in lines[1:]] == [
        ["ours, [zap]", "lists"],
        ["ours, [zip]", "pool"],
        ["ours, [imp]", "mele"],
        ["ours, [imp]", "weapon"],
    ]


@pytest.mark.parametrize("prefix", ["", "my_"])
def test_a_copy_of_any_entry_of_the_book_has_no_fault(prefix):
    game = LIBRARY.edition(with_book=True)
    texts = {}
    for key in game.book.headings:
        text = game.book.text_of(key)
        text = renamed(game.book[key], text, prefix + key, f"My {key} x") if prefix else text
        texts[key] = addressed(prefix + key, text, game.vocabulary)
    assert faults_in(LIBRARY.edition(tuple(texts.items()), with_book=True), game, texts) == []
