"""The language in which a book's entries are written, tried on entries of our own."""

import pickle
import random
from contextlib import contextmanager
from fractions import Fraction

import pytest

from rollkeeper import Campaign, Refusal
from rollkeeper.dice.live import LiveDice, Waiting
from rollkeeper.dice.supply import Supply
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character, Sheet

CRY = """
[test_cry]
kind = "ability"
pool = { size = 2, refills = "rest" }
values = { bonus = [2, 4, 6] }

[test_cry.action]
cost = { ap = 1, test_cry = 1 }
steps = [{ do = "apply", effect = "test cry" }, { do = "each", among = "other allies", steps = [
    { do = "apply", to = "other", effect = "cheered", amount = "test_cry.bonus", tied = "test cry" },
] }]

[test_cry.effect]
lasts = "2 rounds"
triggers = [{ on = "ends", steps = [{ do = "damage", amount = "{tier} + 1" }] }]

[test_cry.effects.cheered]
modifiers = [{ stat = "damage", add = "held" }]

[test_lungs]
kind = "ability"
modifiers = [{ stat = "test_cry.bonus", multiply = 3 }, { stat = "cost:test_cry", add = -1 }]
"""
AVENGER = """
[test_avenger]
kind = "ability"
pool = { size = 1, refills = "fight" }

[[test_avenger.triggers]]
on = "is_hit"
side = "ally"
offer = "hurt {third}"
cost = { test_avenger = 1 }
steps = [{ do = "damage", to = "third", amount = "1d4" }]
"""


@contextmanager
def table_with(text, abilities):
    with LIBRARY.extended(text, with_book=True), Campaign.scratch("ettes", seed=1) as table:
        table.do("rule abilities book")
        table.do(f"add Kara level=5 max_hp=50 abilities={abilities}")
        table.do("add Tor max_hp=50 melee=50 weapon=10 reaction=none")
        table.do("add Orc max_hp=50 melee=50 weapon=10 reaction=none --foe")
        yield table


def sheet(table, name):
    return table.do(f"show {name}").result


def test_an_effect_keeps_the_number_of_whoever_gave_it():
    with table_with(CRY, "test_cry") as table:
        table.do("use Kara test_cry")
        assert table.do("attack Tor Orc --dice 40").result["damage"] == 14
        assert sheet(table, "Kara")["uses"] == {"test cry": 1}


def test_one_entry_changes_the_value_and_the_cost_of_another():
    with table_with(CRY, "test_cry,test_lungs") as table:
        table.do("use Kara test_cry")
        assert table.do("attack Tor Orc --dice 40").result["damage"] == 22
        assert sheet(table, "Kara")["uses"] == {"test cry": 2}


@pytest.mark.parametrize("ending", ["end-effect Kara test", "time 2 rounds", "time 1 hour"])
def test_what_follows_from_an_end_follows_however_it_came(ending):
    with table_with(CRY, "test_cry") as table:
        table.do("use Kara test_cry")
        table.do(ending)
        assert (sheet(table, "Kara")["hp"], sheet(table, "Tor")["conditions"]) == (47, [])


@pytest.mark.parametrize("ending", ["damage Kara 99", "remove Kara"])
def test_a_tied_effect_ends_with_its_source(ending):
    with table_with(CRY, "test_cry") as table:
        table.do("use Kara test_cry")
        assert table.do(f"odds --of Tor.hp {ending}").result["odds"] == {"50": "1"}
        table.do(ending)
        assert sheet(table, "Tor")["conditions"] == []


def test_only_the_gm_can_allow_an_ability_that_a_creature_lacks():
    with table_with(CRY, "test_cry") as table:
        with pytest.raises(Refusal, match="Tor does not have Test Cry"):
            table.do('use Tor "test cry"')
        table.do('use Tor "test cry" --force')
        assert "cheered" in sheet(table, "Kara")["conditions"]


def test_an_offer_is_declined_with_nobody_to_ask_and_taken_by_a_word_or_a_standing_order():
    with table_with(AVENGER, "test_avenger") as table:
        table.do("attack Orc Tor --dice 40")
        assert sheet(table, "Orc")["hp"] == 50
        table.do("attack Orc Tor --dice 40,yes,3")
        assert (sheet(table, "Orc")["hp"], sheet(table, "Kara")["uses"]) == (47, {"test avenger": 0})
        table.do("undo")
        table.do("offer Kara avenger always")
        odds = table.do("odds --of Orc.hp attack Orc Tor").result["odds"]
        assert {hp: Fraction(chance) for hp, chance in odds.items()} == {"50": Fraction(1, 2)} | {
            str(hp): Fraction(1, 8) for hp in range(46, 50)
        }


def test_an_offer_waits_only_where_people_are_at_hand():
    kara, options = Character("Kara", Sheet(), 1, 1), {"yes": "", "no": ""}
    assert LiveDice(Supply(), random.Random(1)).offer(kara, "why", options, "no") == "no"
    with pytest.raises(Waiting):
        LiveDice(Supply(attended=True)).offer(kara, "why", options, "no")


def test_an_action_that_takes_itself_is_refused_whole():
    text = '[test_loop]\nkind = "ability"\naction = { steps = [{ do = "take", action = "test_loop" }] }'
    with table_with(text, "test_loop") as table, pytest.raises(Refusal, match="without end"):
        table.do("use Kara test_loop")


def test_a_kit_is_the_same_after_a_journey_to_another_process():
    kit = LIBRARY.kit(LIBRARY.edition(with_book=True), ())
    assert pickle.loads(pickle.dumps(kit)) is kit


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('kind = "abilty"', ["kind", "ability"]),
        ('kind = "ability"\nmodifers = []', ["modifers", "modifiers"]),
        ('kind = "ability"\nsupport = "partly"', ["reminder"]),
        ('kind = "ability"\nmodifiers = [{ stat = "rage.bonsu", add = 1 }]', ["modifiers[0]", "rage.bonus"]),
        ('kind = "ability"\naction = { steps = [{ do = "heal", amount = "{levle}d6" }] }', ["action", "level"]),
        ('kind = "ability"\naction = { steps = [{ do = "apply", effect = "raeg" }] }', ["steps[0]", "rage"]),
        ('kind = "ability"\naction = 3', ["action", "table"]),
        ('kind = "ability"\ntriggers = [{ on = "dorps", steps = [{ do = "end" }] }]', ["on", "drops"]),
    ],
)
def test_a_mistake_in_an_entry_is_refused_with_its_place_and_the_likely_word(text, words):
    with pytest.raises(Refusal) as refusal, LIBRARY.extended(f"[odd]\n{text}", "mine.toml", with_book=True):
        pass
    assert [word for word in ("mine.toml", "[odd]", *words) if word not in str(refusal.value)] == []
