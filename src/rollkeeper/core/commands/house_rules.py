"""Listing and changing house rules."""

from typing import Annotated

from msgspec.structs import replace

from rollkeeper.core import homebrew
from rollkeeper.core.command import Arg, Result, command
from rollkeeper.core.creature import C
from rollkeeper.core.house_rules import HouseRule, find_rule, house_rules, with_rule
from rollkeeper.core.panel import title_of
from rollkeeper.core.report import Report
from rollkeeper.core.scene import Rulebook, Scene
from rollkeeper.core.state import R, State
from rollkeeper.core.switching import changes, counted_twice
from rollkeeper.core.words import listed, spoken
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import GM_ONLY


@command("rule", "rule", "The table", reads="bare", forcible=True)
def rule(
    scene: Scene[C, R],
    key: Annotated[str | None, Arg("The house rule.", words="rule")] = None,
    value: Annotated[str | None, Arg("Its new setting.", words="setting")] = None,
    *,
    safely: Annotated[bool, Arg("Refuse the change if it would drop or kill anyone.")] = False,
) -> Result:
    """List the house rules, or change one. Sheets are recomputed, keeping the damage taken and every past roll."""
    if key is not None and value is not None:
        _change(scene, with_rule(scene.rules, key, value), key, safely=safely)
    else:
        shown = [find_rule(scene.rules, key)] if key else house_rules(scene.rules).values()
        rows = [(each.key, each.value, " | ".join(each.options), each.meaning) for each in shown]
        note = "\n".join(text for each in shown for text in warnings_for(scene.game, scene.state(), each))
        scene.reports.append(Report("House rules", ("Rule", "Now", "Choices", "Meaning"), rows, note))
    return {"rules": {each.key: each._asdict() for each in house_rules(scene.rules).values()}}


def _change(scene: Scene[C, R], rules: R, key: str, *, safely: bool) -> None:
    """Ruling: a script is never stopped, since it may have been written before there was a warning."""
    changed = find_rule(rules, key)
    warning = _warning(scene.game, scene.state(), rules, changed)
    if safely:
        scene.forbid(warning)
    before = replace(scene.state(), creatures=dict(scene.creatures))
    scene.rules = rules
    homebrew.check(scene)
    scene.dice.tell(Happening.OVERRULE, f"House rule: {title_of(changed.key)} is now {spoken(changed.value)}.")
    scene.update_each(scene.creatures, lambda creature: scene.game.recompute(scene, creature, creature))
    if scene.game.plays_by_the_book(rules) != scene.game.plays_by_the_book(before.rules):
        for line in (*changes(scene.game, before, scene.state()), *counted_twice(scene.game, before, rules)):
            scene.dice.say(line, GM_ONLY)
    if warning:
        scene.dice.say("Undo takes back all that this has done. Changing the rule again would raise nobody.", GM_ONLY)


def warnings_for(game: Rulebook[C, R], state: State[C, R], rule: HouseRule) -> list[str]:
    """For each other setting of a rule that would drop or kill anyone, who and how; and what would count twice."""
    others = [with_rule(state.rules, rule.key, option) for option in rule.options if option != rule.value]
    perils = [text for rules in others if (text := _warning(game, state, rules, find_rule(rules, rule.key)))]
    return perils + [text for rules in others for text in counted_twice(game, state, rules)]


def _warning(game: Rulebook[C, R], state: State[C, R], rules: R, changed: HouseRule) -> str | None:
    perils = [f"{name} ({peril})" for name, each in state.creatures.items() if (peril := game.peril(each, rules))]
    return (
        f"Changing {title_of(changed.key)} to {spoken(changed.value)} would endanger {listed(perils)}."
        if perils
        else None
    )
