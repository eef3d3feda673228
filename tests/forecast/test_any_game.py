"""The turn loop knows no game. Variants of the tests' third game, whose odds can be worked by hand, show that."""

from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from forecast_fights import disagreements
from msgspec.structs import replace
from third_game.tinder import Duelist, HouseRules, Tinder, strike

from rollkeeper.core.fight import Fight
from rollkeeper.core.state import Shelf, State
from rollkeeper.forecast import forecaster
from rollkeeper.forecast.plan import Plan
from rollkeeper.plugin import Intent, Name, Refusal, Tactics, command


def forecast(game, ash, imp, **plan):
    creatures = {"Ash": Duelist("Ash", False, False, ash, ash), "Imp": Duelist("Imp", True, False, imp, imp)}
    state = State(HouseRules(), creatures, Fight(("Ash", "Imp"), turn="Ash"))
    return forecaster.Forecaster(game, state.rules, Plan(**plan)).forecast(state)


def variant(**attributes):
    return type("Variant", (Tinder,), attributes)()


@cache
def first_wins(first, second, blows):
    """Each in turn takes so many d6 off the other's HP."""
    totals = [sum(faces) for faces in product(range(1, 7), repeat=blows)]
    return Fraction(sum(1 if n >= second else 1 - first_wins(second - n, first, blows) for n in totals), len(totals))


def test_with_no_tactics_each_creature_attacks_once_a_turn():
    exact = forecast(Tinder(), 12, 15)
    assert (exact["exact"], exact["win"]) == (True, pytest.approx(first_wins(12, 15, 1), abs=1e-9))
    assert not disagreements(exact, forecast(Tinder(), 12, 15, method="simulated", fights=1_000))


def test_a_long_duel_is_exact_too():
    assert forecast(Tinder(), 40, 43)["win"] == pytest.approx(first_wins(40, 43, 1), abs=1e-9)


class TwoBlows(Tactics):
    def intents(self, scene, actor, taken):
        return [Intent("strike")] if taken < 2 else []


def test_a_games_own_tactics_are_followed():
    game = variant(tactics_at=f"{__name__}:TwoBlows")
    assert forecast(game, 9, 14)["win"] == pytest.approx(first_wins(9, 14, 2), abs=1e-9)


def test_an_attack_that_its_command_refuses_is_not_made():
    @command("strike", "", "")
    def timid_strike(scene, attacker: Name, target: Name):
        if scene[attacker].foe:
            raise Refusal("Foes dare not.")
        strike.run(scene, attacker, target)

    assert forecast(variant(commands=(timid_strike,)), 1, 20)["win"] == 1


@pytest.mark.parametrize("method", ["exact", "played"])
def test_a_rule_that_reads_the_round_keeps_the_rounds_apart(method):
    @command("strike", "", "")
    def late_strike(scene, attacker: Name, target: Name):
        if scene.fight.round >= 3:
            strike.run(scene, attacker, target)

    result = forecast(variant(commands=(late_strike,)), 1, 1, method=method, fights=5)
    assert (result["win"], result["rounds"]["odds"]) == (1, {"3": 1})


@pytest.mark.parametrize("method", ["exact", "played"])
def test_a_games_own_records_are_part_of_the_fight(method):
    tries = Shelf("tries", int)

    @command("strike", "", "")
    def fourth_strike(scene, attacker: Name, target: Name):
        scene.shelve(tries, "all", scene.shelf(tries).get("all", 0) + 1)
        if scene.shelf(tries)["all"] == 4:
            scene.put(replace(scene[target], hp=0))

    result = forecast(variant(commands=(fourth_strike,)), 5, 5, method=method, fights=5)
    assert (result["lose"], result["rounds"]["odds"]) == (1, {"2": 1})


def test_a_game_with_no_attack_is_told_what_it_lacks():
    with pytest.raises(Refusal, match="no command that is plainly its attack"):
        forecast(variant(commands=()), 5, 5)
