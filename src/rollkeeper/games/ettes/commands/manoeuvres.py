"""Actions that a check or a contest decides."""

from typing import Annotated, Any, Literal

from rollkeeper.core.command import Arg, Cost, Name, Result, command
from rollkeeper.core.creature import has, with_effect, without
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.games.ettes import conditions
from rollkeeper.games.ettes.attacks import FEINTING
from rollkeeper.games.ettes.character import SIZES
from rollkeeper.games.ettes.checks import Level
from rollkeeper.games.ettes.commands.attacks import check_target, why_too_large
from rollkeeper.games.ettes.commands.checks import contest, contest_result
from rollkeeper.games.ettes.commands.paying import forbid, take_action
from rollkeeper.games.ettes.exchange import Play
from rollkeeper.games.ettes.opposed import Contest
from rollkeeper.games.ettes.skill_checks import Situation, ask_skill

TOPIC = "Fighting"

_CONTEST: dict[str, Any] = {
    "forcible": True,
    "headline": ("winner",),
    "public": ("winner", "attacker_level", "defender_level"),
}
_CHECK: dict[str, Any] = {"forcible": True, "headline": ("passed",), "public": ("level", "passed")}
_WRESTLING = ("athletics", "athletics")


@command("feint", "feint Finn Ogre", TOPIC, players=("name", "target"), **_CONTEST)
def feint(scene: Play, name: Name, target: Name, *, cost: Cost = None) -> Result:
    """Feint: the better of Melee and Deception against Melee or Agility, for Advantage on the next attack."""
    skills = max(("melee", "deception"), key=scene[name].skill), max(("melee", "agility"), key=scene[target].skill)
    outcome = _hostile(scene, "feint", name, target, skills, cost)
    if outcome.attacker_wins:
        scene.dice.announce(f"{name} has Advantage on the next attack on {target}.", scene[name], scene[target])
        scene.put(with_effect(scene[name], Effect(FEINTING, source=target)))
    return contest_result(outcome)


@command("shove", "shove Kara Bandit --to prone", TOPIC, players=("name", "target", "to"), **_CONTEST)
def shove(
    scene: Play,
    name: Name,
    target: Name,
    *,
    to: Annotated[Literal["prone", "push"], Arg("What a normal success does; a hard one does both.")] = "prone",
    cost: Cost = None,
) -> Result:
    """Shove a target no larger than oneself, by opposed Athletics."""
    forbid(scene, name, why_too_large(scene, "Shove", name, target))
    outcome = _hostile(scene, "shove", name, target, _WRESTLING, cost)
    if outcome.attacker_wins:
        both = outcome.attacker >= Level.HARD
        if both or to == "push":
            scene.dice.announce(f"{target} is pushed back.", scene[target])
        if both or to == "prone":
            _inflict(scene, target, Effect("prone"))
    return contest_result(outcome)


@command("grapple", "grapple Kara Bandit", TOPIC, players=("name", "target"), **_CONTEST)
def grapple(scene: Play, name: Name, target: Name, *, cost: Cost = None) -> Result:
    """Grapple a target no larger than oneself, by opposed Athletics. Each later turn, act NAME hold keeps it up."""
    forbid(scene, name, why_too_large(scene, "Grapple", name, target))
    outcome = _hostile(scene, "grapple", name, target, _WRESTLING, cost)
    if outcome.attacker_wins:
        _inflict(scene, target, Effect("grappled", source=name))
    return contest_result(outcome)


@command("escape", "escape Kara", TOPIC, players=("name",), **_CHECK)
def escape(scene: Play, name: Name, *, cost: Cost = None) -> Result:
    """Try once a round to escape: a grapple by opposed Athletics, or restraints by Endurance or Agility."""
    character = scene[name]
    hold = next(
        (effect for label in ("grappled", "restrained") for effect in character.effects if effect.label == label), None
    )
    if hold is None:
        raise Refusal(f"{name} is neither grappled nor restrained, so there is nothing to escape.")
    take_action(scene, name, "escape", cost)
    if hold.label == "grappled" and hold.source is not None and hold.source in scene.creatures:
        outcome = contest(scene, (name, hold.source), _WRESTLING)
        result = {"level": outcome.attacker.key, "passed": outcome.attacker_wins}
    else:
        result = _check(
            scene, name, "athletics" if hold.label == "grappled" else max(("endurance", "agility"), key=character.skill)
        )
    if result["passed"]:
        scene.dice.announce(f"{name} is no longer {hold.label}.", character)
        scene.put(without(scene[name], hold.label))
    return result


@command("tumble", "tumble Finn Bandit", TOPIC, players=("name", "target"), **_CHECK)
def tumble(scene: Play, name: Name, target: Name, *, cost: Cost = None) -> Result:
    """Tumble past a foe of Medium size or smaller, by an Agility check."""
    if scene[target].size > SIZES.index("medium"):
        forbid(
            scene, name, f"Tumble needs a foe of Medium size or smaller, and {target} is {scene[target].sheet.size}."
        )
    take_action(scene, name, "tumble", cost)
    result = _check(scene, name, "agility")
    scene.dice.announce(
        f"{name} {'tumbles' if result['passed'] else 'fails to tumble'} past {target}.", scene[name], scene[target]
    )
    return result


@command("seek", "seek Finn Ogre", TOPIC, players=("name", "target"), **_CHECK)
def seek(scene: Play, name: Name, target: Name, *, cost: Cost = None) -> Result:
    """Find an invisible creature, by a hard Perception check, so as to target it."""
    if not has(scene[target], "invisible"):
        raise Refusal(f"{target} is not invisible, and can be targeted as it is.")
    take_action(scene, name, "seek", cost)
    result = _check(scene, name, "perception", Level.HARD)
    if result["passed"]:
        scene.dice.announce(f"{name} finds {target}.", scene[name], scene[target])
        scene.put(conditions.found_by(scene[target], name))
    return result


def _hostile(scene: Play, action: str, name: str, target: str, skills: tuple[str, str], cost: int | None) -> Contest:
    check_target(scene, name, target)
    take_action(scene, name, action, cost)
    outcome = contest(scene, (name, target), skills)
    scene.put(conditions.after_hostile_act(scene[name], scene.dice))
    return outcome


def _inflict(scene: Play, target: str, effect: Effect) -> None:
    scene.dice.announce(f"{target} is {effect.label}.", scene[target])
    scene.put(scene.game.begin_effect(scene, scene[target], effect))


def _check(scene: Play, name: str, skill: str, need: Level = Level.NORMAL) -> Result:
    level = scene.dice.read(*ask_skill(scene[name], skill, scene.rules, Situation(need=need)))
    return {"level": level.key, "passed": level >= need}
