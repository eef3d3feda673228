"""What abilities do to damage, healing, dying and movement, tried on entries of our own."""

from collections import Counter
from contextlib import contextmanager
from fractions import Fraction
from itertools import product

import pytest

from rollkeeper import Campaign, Refusal
from rollkeeper.games.ettes.abilities import LIBRARY


@contextmanager
def table_with(*, modifiers="", triggers="", steps='{ do = "say", text = "Nothing." }'):
    """Kara has one entry with these parts, and its action is Trick. All are at 50 of 100 HP, and the Orc deals 10."""
    text = f"""
        [trick]
        kind = "ability"
        modifiers = [{modifiers}]
        triggers = [{triggers}]
        action = {{ target = "anyone", steps = [{steps}] }}
        effect = {{}}
    """
    with LIBRARY.extended(text, with_book=True), Campaign.scratch("ettes", seed=1) as table:
        table.do("rule abilities book")
        fields = "level=4 max_hp=100 hp=50 melee=60 medicine=60 endurance=40 agility=40 weapon=10 reaction=none"
        table.do(f"add Kara {fields} abilities=trick")
        table.do(f"add Tor {fields}")
        table.do(f"add Orc {fields} --foe")
        yield table


def sheet(table, name):
    return table.do(f"show {name}").result


@pytest.mark.parametrize(
    ("modifier", "line", "lost"),
    [
        ('{ stat = "resist", add = 3, when = "elemental" }', "damage Kara 5[fire]+5[ice]+5[slashing]", 9),
        ('{ stat = "resist", add = 3, when = "physical" }', "attack Orc Kara --dice 50", 7),
        ('{ stat = "resist_bleed", add = 3 }', "damage Kara 10 bleed", 7),
        ('{ stat = "resist", add = 3, when = "magical" }', "damage Kara 10 magical fire", 7),
        ('{ stat = "resist", add = 3, when = "magical" }', "damage Kara 10 fire", 10),
        ('{ stat = "damage_taken", add = 2 }', "damage Kara 5[fire]+5[ice]", 12),
        ('{ stat = "damage_taken", add = -20 }', "damage Kara 5[fire]+5[ice]", 0),
        ('{ stat = "damage_taken", divide = 2, when = "fall" }', "damage Kara 9 falling", 5),
        ('{ stat = "immune", when = "type:fire" }', "damage Kara 5[fire]+4[ice]", 4),
        ('{ stat = "dr", add = 3, when = "type:slashing" }', "damage Kara 2[slashing]+5[piercing]", 5),
        ('{ stat = "resist", add = 3, when = "elemental" }', "damage Kara 10 earth", 7),
    ],
)
def test_a_stat_changes_the_damage_that_lands_in_play_and_in_odds(modifier, line, lost):
    with table_with(modifiers=modifier) as table:
        assert str(50 - lost) in table.do(f"odds --of Kara.hp {line.partition(' --dice')[0]}").result["odds"]
        table.do(line)
        assert sheet(table, "Kara")["hp"] == 50 - lost


@pytest.mark.parametrize(
    ("modifier", "tags", "lost"),
    [
        ("", "", 3),
        ("", '"bypass"', 8),
        ('{ stat = "ignore_dr", add = 3 }', "", 6),
        ('{ stat = "ignore_resistance", add = 9 }', "", 5),
    ],
)
def test_a_dealer_may_get_past_armor_or_resistance(modifier, tags, lost):
    step = f'{{ do = "damage", to = "other", amount = 10, type = "slashing", tags = [{tags}] }}'
    with table_with(modifiers=modifier, steps=step) as table:
        table.do("set Orc armor=5 resist_slashing=2")
        table.do("use Kara trick Orc")
        assert sheet(table, "Orc")["hp"] == 50 - lost


def test_lost_hp_passes_armor_and_temporary_hp():
    with table_with(steps='{ do = "lose_hp", amount = 7 }') as table:
        table.do("set Kara armor=5 temp_hp=9")
        table.do("use Kara trick Kara")
        assert (sheet(table, "Kara")["hp"], sheet(table, "Kara")["temp_hp"]) == (43, 9)


def test_the_healers_bonus_comes_before_the_patients():
    modifiers = '{ stat = "healing_given", add = 3 }, { stat = "healing_taken", multiply = 2 }'
    with table_with(modifiers=modifiers, steps='{ do = "heal", to = "other", amount = 5 }') as table:
        table.do("use Kara trick Tor")
        table.do("use Kara trick Kara")
        assert (sheet(table, "Tor")["hp"], sheet(table, "Kara")["hp"]) == (58, 66)


def test_a_bonus_to_recovery_rolls_leaves_other_healing_alone():
    with table_with(modifiers='{ stat = "healing_taken", add = 4, when = "recovery" }') as table:
        table.do("heal Kara 1")
        table.do("recover Kara")
        assert sheet(table, "Kara")["hp"] == 50 + 1 + 10 + 4


def test_a_step_stabilizes_the_dying():
    with table_with(steps='{ do = "stabilize", to = "other" }') as table:
        table.do("damage Tor 50")
        table.do("use Kara trick Tor")
        assert sheet(table, "Tor")["status"] == "stable"


def test_one_who_is_kept_up_at_0_hp_drops_as_that_ends():
    with table_with(modifiers='{ stat = "stays_conscious", when = "has:trick" }') as table:
        table.do("effect Kara trick")
        table.do("damage Kara 60")
        assert (sheet(table, "Kara")["hp"], sheet(table, "Kara")["status"]) == (0, "up")
        table.do("end-effect Kara trick")
        assert sheet(table, "Kara")["status"] == "dying"


@pytest.mark.parametrize("line", ["damage Kara 60", "attack Orc Kara", "next", "use Kara trick Kara"])
def test_every_kind_of_damage_gives_a_last_chance(line):
    last_chance = '{ do = "check", rolls = ["endurance"] }, { do = "stay_up", when = "passed" }'
    trigger = f'{{ on = "would_drop", steps = [{last_chance}] }}'
    with table_with(triggers=trigger, steps='{ do = "lose_hp", amount = 7 }') as table:
        table.do("set Kara hp=2")
        table.do("damage Kara 5 fire --persistent")
        lands = Fraction(60, 100) if line.startswith("attack") else 1
        assert Fraction(table.do(f"odds --of Kara.hp {line}").result["odds"]["1"]) == lands * Fraction(40, 100)


def test_damage_that_temporary_hp_takes_is_taken_and_what_armor_stops_is_not():
    trigger = '{ on = "takes_damage", steps = [{ do = "heal", amount = "amount" }] }'
    with table_with(triggers=trigger) as table:
        table.do("set Kara armor=4 temp_hp=20")
        table.do("damage Kara 4 slashing")
        table.do("damage Kara 10 slashing")
        assert sheet(table, "Kara")["hp"] == 56


def test_a_type_that_is_wholly_resisted_was_not_dealt():
    trigger = '{ on = "deals_damage", when = "type:ice", steps = [{ do = "heal", amount = 1 }] }'
    with table_with(triggers=trigger) as table:
        table.do("set Orc resist_ice=3")
        table.do("damage Orc 5[fire]+3[ice] --by Kara")
        assert sheet(table, "Kara")["hp"] == 50
        table.do("damage Orc 5[fire]+4[ice] --by Kara")
        assert sheet(table, "Kara")["hp"] == 51


def test_timed_persistent_damage_runs_its_course_and_no_check_ends_the_unshakable():
    step = '{ do = "persistent", to = "other", amount = 3, type = "fire", count = 2, tags = ["unshakable"] }'
    with table_with(steps=step) as table:
        table.do("use Kara trick Orc")
        with pytest.raises(Refusal, match="cannot be shaken off"):
            table.do("shake-off Orc")
        assert [table.do("next").rolls for _ in range(3)] == [[], [], []]
        assert (sheet(table, "Orc")["hp"], sheet(table, "Orc")["conditions"]) == (44, [])


@pytest.mark.parametrize(
    ("tags", "line", "left"),
    [("", "end-effect Orc trick", []), ("", "shake-off Orc", ["trick"]), ('"linked"', "shake-off Orc", [])],
)
def test_persistent_damage_ends_with_its_effect_and_if_linked_the_reverse(tags, line, left):
    burn = f'{{ do = "persistent", to = "other", amount = 3, type = "fire", tied = "trick", tags = [{tags}] }}'
    with table_with(steps=f'{{ do = "apply", to = "other", effect = "trick" }}, {burn}') as table:
        table.do("use Kara trick Orc")
        table.do(line)
        assert sheet(table, "Orc")["conditions"] == left


def test_persistent_damage_of_a_rare_element_is_ended_by_endurance():
    with table_with() as table:
        table.do("damage Tor 2 air --persistent")
        assert [roll["why"] for roll in table.do("next").rolls] == ["Endurance check against air"]


def test_a_cleansing_never_takes_a_secret_or_a_helpful_effect():
    with table_with(steps='{ do = "cleanse", to = "other", count = 9 }') as table:
        for line in ("effect Tor slowed --secret", "effect Tor invisible", "effect Tor blind", "damage Tor 2 burning"):
            table.do(line)
        table.do("use Kara trick Tor")
        assert sheet(table, "Tor")["conditions"] == ["slowed", "invisible"]


@pytest.mark.parametrize(("immunity", "hp"), [("", 53), ('{ stat = "immune", when = "forced_movement" }', 50)])
def test_forced_movement_is_a_move_unless_its_victim_is_immune(immunity, hp):
    trigger = '{ on = "moves", when = "forced_movement", steps = [{ do = "heal", amount = "amount" }] }'
    with table_with(modifiers=immunity, triggers=trigger, steps='{ do = "push", to = "other", amount = 3 }') as table:
        table.do("set Orc abilities=trick")
        table.do("use Kara trick Orc")
        assert sheet(table, "Orc")["hp"] == hp


def test_the_gms_effect_passes_over_the_immune_and_reaches_the_rest():
    with table_with(modifiers='{ stat = "immune", when = "fear" }') as table:
        table.do("effect Kara,Tor frightened")
        assert [sheet(table, name)["conditions"] for name in ("Kara", "Tor")] == [[], ["frightened"]]


def test_advantage_on_initiative_keeps_the_better_die():
    with table_with(modifiers='{ stat = "initiative_advantage" }') as table:
        table.do("fight start Kara,Orc --roll --dice 1,9,8")
        assert table.do("show").result["turn"] == "Kara"


def test_the_book_adds_nothing_to_conditions_where_abilities_are_only_names():
    with Campaign.scratch("ettes", seed=1) as table:
        table.do("add Kara max_hp=40 perception=90")
        table.do("effect Kara blind")
        assert table.do("check Kara perception --sense sight --dice 40").result["passed"]


@pytest.mark.parametrize(
    "defences", ["armor=3", "armor=3 resist_fire=2", "armor=3 abilities=trick", "temp_hp=4 resist_ice=-1"]
)
def test_the_odds_of_a_hit_of_two_types_are_those_of_every_way_to_play_it(defences):
    modifiers = '{ stat = "damage", add = "1d4 fire" }, { stat = "dr", add = 4, when = "type:fire" }'
    with table_with(modifiers=modifiers) as table:
        table.do("set Kara weapon=1d4")
        table.do(f"set Orc {defences}")
        played = Counter()
        for (face, rolls), dice in product({50: 30, 25: 15, 10: 10, 1: 5}.items(), product("1234", repeat=2)):
            table.do(f"attack Kara Orc --dice {face},{','.join(dice)}")
            played[str(sheet(table, "Orc")["hp"])] += Fraction(rolls, 100 * 16)
            table.do("undo")
        played["50"] += Fraction(40, 100)
        odds = table.do("odds --of Orc.hp attack Kara Orc").result["odds"]
        assert {hp: Fraction(chance) for hp, chance in odds.items()} == played
