"""The figures of `options`: exact ones equal plain enumeration of the typed command, and a player's hold no secret."""

import os
import random
from fractions import Fraction
from functools import partial

import pytest
from random_characters import build_at_random

from rollkeeper import Campaign
from rollkeeper.campaign import read_line
from rollkeeper.core.binding import bind
from rollkeeper.core.errors import Refusal
from rollkeeper.core.options import call_of, options, typed
from rollkeeper.dice.branching import Explorer, OverBudget
from rollkeeper.dice.live import LiveDice
from rollkeeper.dice.readings import Pool
from rollkeeper.dice.summing import SummingExplorer
from rollkeeper.odds import weighing
from rollkeeper.odds.inquiry import Inquiry

HUNTS = int(os.environ.get("OPTION_HUNTS", "0"))
"""So many longer trials, in place of the usual few."""
KARA = "add Kara max_hp=40 melee=60 weapon=d8"


def table_with(*lines, game="ettes"):
    table = Campaign.scratch(game, seed=1)
    for line in lines:
        table.do(line)
    return table


def by_command(reply):
    return {each["command"]: each for each in reply.result["options"]}


def enumerated(inquiry, call, name, target, budget):
    """The figures by their definitions, from a run of the whole command for each way in which its dice can fall."""
    game, before = inquiry.game, inquiry.state.creatures
    victims = [target] if target else [each for each in before if before[each].foe != before[name].foe]
    patients = [each for each in before if each == target or before[each].foe == before[name].foe]

    def run(dice):
        scene, result = inquiry.play(call, dice)
        after = {**before, **scene.creatures}
        lost = {each: game.wounds(after[each]) - game.wounds(before[each]) for each in before}
        verdicts = [result[key] for key in inquiry.commands[call.command].headline if key in result]
        return (
            bool(verdicts) and verdicts[0] in (True, "attacker"),
            sum(max(0, lost[each]) for each in victims),
            any(before[each].status == "up" != after[each].status for each in victims),
            sum(max(0, -lost[each]) for each in patients),
        )

    chances = Explorer(budget).explore(run).chances()
    return [sum(outcome[place] * chance for outcome, chance in chances.items()) for place in range(4)]


def check_against_enumeration(table, name, rng, most, budget=400):
    """Gives how many were compared. Those that do harm or heal come first."""
    inner = table._table
    inquiry = Inquiry(inner.game, inner.state(), inner.commands)
    scene, weigher, compared = inquiry.scene(LiveDice()), weighing.ActionWeigher(inquiry, name), 0
    legal = [each.attempt for each in options(scene, name) if not each.objection]
    rng.shuffle(legal)
    legal.sort(key=lambda each: "hostile" not in scene.edition[each.action].tags and rng.random() < 0.7)
    for attempt in legal[:most]:
        line, bound = typed(scene, attempt), partial(bind, commands=inner.commands, creatures=scene.creatures)
        call = bound(read_line(inner, line).call)
        assert bound(call_of(scene, attempt)) == call
        if (figures := weigher.weigh(attempt)) and figures.is_exact:
            try:
                plain = enumerated(inquiry, call, name, attempt.target, budget)
            except OverBudget:
                continue
            assert [figures.chance or 0, figures.damage, figures.drop, figures.healing] == plain, line
            compared += 1
    return compared


@pytest.mark.parametrize("seed", range(HUNTS or 2))
def test_exact_figures_equal_plain_enumeration_for_random_characters(seed):
    rng = random.Random(seed)
    table = table_with("rule abilities book", f"rule dodge_spells {rng.choice(['on', 'off', 'off'])}")
    for name in ("Hero", "Ally", "Rival"):
        build_at_random(table, name, rng, level=rng.randint(1, 7))
    table.do("set Rival side=foe")
    table.do(f"add Orc max_hp={rng.randint(6, 25)} melee=50 agility=40 armor=light --foe --count 3")
    table.do(f'damage "Hero,Ally,Rival,Orc 2" {rng.randint(1, 5)}')
    table.do('fight start "Hero,Orc 1,Ally,Orc 2,Rival,Orc 3"')
    table.do(f"set Hero flow={rng.randint(2, 5)} --force")
    assert check_against_enumeration(table, "Hero", rng, 60 if HUNTS else 6, 3_000 if HUNTS else 400) >= 3


@pytest.mark.parametrize("seed", range(HUNTS or 2))
def test_exact_figures_equal_plain_enumeration_in_cphera(seed):
    rng = random.Random(seed)
    fields = f"strength={rng.randint(1, 9)} endurance={rng.randint(1, 4)} speed=8 weapon={rng.randint(1, 2)}d8"
    lines = [f"add Kara {fields}", f"add Orc {fields} max_hp={rng.randint(3, 15)} --foe --count 2", "damage Orc* 2"]
    table = table_with(*lines, 'fight start "Kara,Orc 1,Orc 2"', game="cphera")
    assert check_against_enumeration(table, "Kara", rng, 20, 3_000) >= 3


def test_an_attack_has_the_figures_that_can_be_worked_by_hand():
    """Melee 60 gives 30 normal successes, 15 hard, 14 major and 1 critical. Each adds 6, and 0, 1, 2 and 2."""
    table = table_with(KARA, "add Imp max_hp=14 reaction=none --foe", "add Wall max_hp=500 reaction=none --foe")
    found = by_command(table.do("options Kara"))
    hits = {
        level: Fraction(chance) for level, chance in table.do("odds --of level attack Kara Wall").result["odds"].items()
    }
    mean = hits["normal"] * 21 / 2 + hits["hard"] * 23 / 2 + hits["major"] * 25 / 2 + hits["critical"] * 25
    drop = hits["normal"] / 8 + hits["hard"] * 2 / 8 + hits["major"] * 3 / 8 + hits["critical"]
    wall, imp = found["attack Kara Wall"], found["attack Kara Imp"]
    assert (wall["chance"], wall["damage"], wall["drop"], wall["exact"]) == ("3/5", str(mean), "0", True)
    assert imp["drop"] == str(drop)
    assert found["act Kara move"]["chance"] is None


def test_a_healing_spell_has_its_mean_healing_up_to_the_wounds():
    druid = "add Oak class=druid level=1 spellcasting=60 spells=natures_mend"
    table = table_with("rule abilities book", druid, KARA, "damage Kara 1")
    found, spell = by_command(table.do("options Oak")), "nature's mend"
    assert found[f'cast Oak "{spell}" Kara']["healing"] == "3/5"
    assert "healing" not in found[f'cast Oak "{spell}" Oak']


def test_what_is_too_large_to_work_out_is_marked_and_what_is_past_the_budget_is_left_out(monkeypatch):
    table = table_with(KARA, "add Imp --foe", "add Rat max_hp=3 --foe")
    monkeypatch.setattr(weighing, "RUNS_FOR_ONE", 3)
    monkeypatch.setattr(weighing, "RUNS_FOR_ALL", 100)
    reply = table.do("options Kara")
    rough, left_out = (by_command(reply)[f"attack Kara {name}"] for name in ("Imp", "Rat"))
    assert (rough["exact"], type(rough["damage"]), rough["margin"] > 0) == (False, float, True)
    assert (left_out["exact"], left_out["damage"]) == (False, None)
    assert reply.reports[-1].rows[0][1].startswith("~")


def test_a_table_has_one_row_for_an_action_however_many_its_targets():
    table = table_with(KARA, "add Orc max_hp=30 --foe --count 6", *(f'damage "Orc {n}" {4 * n}' for n in range(1, 7)))
    [rows] = [each.rows for each in table.do("options Kara").reports if "Damage" in each.columns]
    [attack] = [row for row in rows if row[0] == "Attack"]
    assert attack[3].startswith("Orc 6 ")
    assert "chance" not in table.do("options Kara --bare").result["options"][0]


@pytest.mark.parametrize(
    ("game", "own", "secrets"),
    [
        ("ettes", KARA, ["set Orc max_hp=9 hp=9 armor=heavy agility=90", "effect Orc warded dr=+5 --secret"]),
        (
            "cphera",
            "add Kara speed=8 weapon=1d8",
            ["set Orc max_hp=3 hp=3 agility=9", "effect Orc warded defense=+5 --secret"],
        ),
    ],
)
def test_a_player_is_told_the_same_whatever_the_secrets_and_what_foe_is_assumed(game, own, secrets):
    lines = [own, "add Orc max_hp=30 --foe", "fight start Kara,Orc"]
    hidden = ["add Sniper --foe --hidden", "effect Kara cursed damage=-3 --secret"]
    tables = table_with(*lines, game=game), table_with(*lines, *secrets, *hidden, game=game)
    plain, twin = (table.seat("Kara").do("options Kara") for table in tables)
    assert plain == twin
    attack = by_command(plain)["attack Kara Orc"]
    assert (attack["drop"], Fraction(attack["damage"]) > 0) == (None, True)
    assert any("plain creature" in sentence for sentence in plain.result["assumed"])
    assert (
        by_command(tables[0].do("options Kara"))["attack Kara Orc"]
        != by_command(tables[1].do("options Kara"))["attack Kara Orc"]
    )
    with pytest.raises(Refusal, match="Only the GM"):
        tables[0].seat("Kara").do("options Kara --rank")


def _halved_and_soaked(dice):
    total = dice.read(Pool(3, 6), None, "damage")
    return max(0, -(-total // 2) - 4) + min(3, dice.read(Pool(1, 8), None, "more")), total > 12


def _looked_up(dice):
    first = dice.read(Pool(1, 4), None, "table")
    return "abcde"[first] if first > 2 else {1: 10}.get(first, 0) + dice.read(Pool(first, 4), None, "dice")


def _with_a_sub_rule(dice):
    first = dice.read(Pool(2, 4), None, "first")
    return dice.settle(lambda least, dice: dice.read(Pool(1, 6), None, "save") >= least, first), int(f"{first}")


@pytest.mark.parametrize("rule", [_halved_and_soaked, _looked_up, _with_a_sub_rule])
def test_summing_gives_the_odds_of_branching_whatever_a_rule_does_with_a_total(rule):
    assert SummingExplorer(10_000).explore(rule).chances() == Explorer().explore(rule).chances()


def test_a_total_that_is_only_added_to_and_compared_takes_a_run_for_each_answer():
    explorer = SummingExplorer(100)
    explorer.explore(lambda dice: max(0, 40 - dice.read(Pool(10, 6, 3), None, "damage")))
    assert explorer.runs_left == 98


@pytest.mark.parametrize("line", ["undo", "smite {name}", "attack {name} {other} twice", "attack {name} --hard"])
def test_homebrew_that_is_typed_as_no_command_is_listed_without_figures(tmp_path, line):
    zap = f'[zap]\nkind = "action"\ntyped = "{line}"\ntarget = "other"\nsteps = [{{ do = "say", text = "Zap." }}]'
    (tmp_path / "zap.toml").write_text(zap)
    table = table_with(f"import {tmp_path / 'zap.toml'}", KARA, "add Imp --foe", "fight start Kara,Imp")
    [zap] = [each for each in table.do("options Kara").result["options"] if each["action"] == "Zap"]
    assert (zap["exact"], zap["damage"]) == (False, None)
