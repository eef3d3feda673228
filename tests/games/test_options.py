"""The list of what a creature may do is the same judgement that play makes."""

import random
from contextlib import suppress

import pytest

from rollkeeper import Campaign, Refusal
from rollkeeper.campaign import read_line, scratch_table
from rollkeeper.core.binding import bind
from rollkeeper.core.options import options, typed
from rollkeeper.core.perform import perform
from rollkeeper.core.scene import Scene
from rollkeeper.dice.live import LiveDice
from rollkeeper.dice.protocol import Purpose
from rollkeeper.dice.supply import Supply

NAMES = ("Kara", "Finn", "Ogre", '"Bandit 1"')
OWN = {
    "ettes": ["damage {a} 2 fire --persistent", "set Ogre legendary_actions=2 legendary_actions_left=2", "flow {a} +5"],
    "cphera": ["damage {a} 1 bleeding", "set {a} hp=0", "set {a} speed=8"],
}


def random_table(game, seed):
    rng, table = random.Random(seed), scratch_table(game, sample=True, seed=seed)
    lines = [f"effect {{a}} {label} --source {{b}}" for label in table.game.known_conditions]
    lines += [*OWN[game] * 2, "next", "next", "spend {a} 2", "damage {a} 30", "attack {a} {b}"]
    start = [f"fight start {','.join(rng.sample(NAMES, 4))}"] if seed % 4 else []
    for line in [*start, *rng.choices(lines, k=6)]:
        a, b = rng.sample(NAMES, 2)
        with suppress(Refusal):
            table.submit(read_line(table, line.format(a=a, b=b)))
    return table


class KeyedDice(LiveDice):
    """Fails on a roll that is known only by its words, which a rewording would take from a waiting command."""

    def _start(self, who, why):
        assert isinstance(why, Purpose), why
        return super()._start(who, why)


@pytest.mark.parametrize("game", OWN)
@pytest.mark.parametrize("seed", range(10))
def test_a_listed_option_plays_at_its_price_and_a_blocked_one_is_refused_for_its_reason(game, seed):
    table = random_table(game, seed)
    state = table.state()
    scene, tried = Scene(table.game, state, LiveDice()), 0
    for name in {"Kara", "Ogre", scene.turn or "Finn"}:
        for option in options(scene, name):
            call = bind(read_line(table, typed(scene, option.attempt)).call, table.commands, state.creatures)
            dice = KeyedDice(Supply(auto=True), random.Random(seed))
            arguments = table.game, state, table.commands[call.command], call.args, dice
            tried += 1
            if option.objection:
                with pytest.raises(Refusal) as refusal:
                    perform(*arguments)
                assert option.objection.reason in str(refusal.value)
                assert refusal.value.code == option.objection.code
                continue
            after, _ = perform(*arguments)
            if (ap := dict(option.assessment.price).get("ap")) and after.turn == name and after[name].status == "up":
                left = [table.game.actions.left(each[name], "ap") for each in (scene, after)]
                assert left[0] - left[1] == ap
    assert tried > 20


@pytest.mark.parametrize("game", OWN)
def test_every_roll_of_every_command_has_a_key_apart_from_its_words(game):
    table, rolled = scratch_table(game, sample=True, seed=1), 0
    state = table.state()
    for command in (each for each in table.commands.values() if each.scope == "scene"):
        dice = KeyedDice(Supply(auto=True), random.Random(1))
        with suppress(Refusal):
            call = bind(read_line(table, command.example).call, table.commands, state.creatures)
            perform(table.game, state, table.commands[call.command], call.args, dice)
        rolled += len(dice.tape)
    assert rolled > 10


def test_options_follow_the_points_and_the_conditions():
    campaign = Campaign.scratch("ettes", sample=True)
    campaign.do("fight start Kara,Ogre")

    def listed():
        result = campaign.do("options Kara --bare").result
        return [each["command"] for each in result["options"]], {each["action"]: each for each in result["blocked"]}

    commands, blocked = listed()
    assert {"attack Kara Ogre", "attack Kara Ogre --power-strike", "act Kara move"} <= set(commands)
    assert "stand Kara" not in commands
    assert blocked["Attack with Guaranteed Critical"]["code"] == "cannot_pay"
    campaign.do("effect Kara grappled --source Ogre")
    commands, blocked = listed()
    assert commands == ["escape Kara"]
    assert "grappled" in blocked["Attack"]["reason"]
