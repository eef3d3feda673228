"""A creature's legal actions with their figures, as JSON and as tables for people."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.command import Result
from rollkeeper.core.options import Actor, Option
from rollkeeper.core.report import Report, joined
from rollkeeper.core.words import listed, spoken
from rollkeeper.dice.live import LiveDice
from rollkeeper.dice.weights import percent
from rollkeeper.odds import sampling
from rollkeeper.odds.inquiry import Inquiry
from rollkeeper.odds.prospects import with_stand_ins
from rollkeeper.odds.weighing import TRIALS, ActionFigures, ActionWeigher

_MOST_NAMED = 3
_MEANING = (
    "The chance is that of the action's own roll, against the target's usual reaction. Damage and healing are means,"
    " misses included, of what is lost or regained at once. Where HP stop at 0, damage past that does not count."
    " No offer is taken but by a standing order."
)
_STAND_IN = (
    "Each foe is taken to be a plain creature with a blank sheet and the conditions that you see, so that nothing of"
    " its own lessens a hit or answers it. Its HP are not known, so there is no chance to drop it."
)
_ROUGH = f"Those marked ~ are not exact: too large to work out, they were rolled about {TRIALS} times or cut short."
_SPENT = "There are too many to work out, so some have no figures. Ask about one of those with odds."


class Weighed(NamedTuple):
    """The figures of each legal option, if it has any, and sentences on what they rest on."""

    figures: list[ActionFigures | None]
    assumed: list[str]


def weighed(inquiry: Inquiry, name: str, legal: Sequence[Option], weigher: ActionWeigher | None = None) -> Weighed:
    """A player's are against stand-ins, whatever the `weigher`, so that no number of a foe comes into them."""
    if inquiry.by_player:
        inquiry = replace(inquiry, state=with_stand_ins(inquiry.game, inquiry.state))
    weigher = ActionWeigher(inquiry, name) if weigher is None or inquiry.by_player else weigher
    known: dict[Attempt, ActionFigures | None] = {}
    # If the budget runs out, it is the riders and the picks that go without.
    for option in sorted(legal, key=lambda each: (bool(each.attempt.riders), bool(each.attempt.pick))):
        inquiry.progress(len(known) / len(legal))
        figures = weigher.weigh(option.attempt)
        known[option.attempt] = _for_a_player(inquiry, option, figures) if figures and inquiry.by_player else figures
    found = [known[option.attempt] for option in legal]
    notes = {
        _MEANING: any(found),
        _STAND_IN: inquiry.by_player and any(found),
        _ROUGH: any(each and not each.is_exact for each in found),
        _SPENT: weigher.is_spent,
    }
    return Weighed(found, [note for note, holds in notes.items() if holds])


def _for_a_player(inquiry: Inquiry, option: Option, figures: ActionFigures) -> ActionFigures:
    """Without those that rest on a stand-in's HP, which are made up."""
    target = inquiry.state.creatures.get(option.attempt.target or "")
    if target and not target.foe:
        return figures
    is_for_a_foe = target is not None and "hostile" not in option.assessment.tags
    return figures._replace(drop=None, healing=Fraction() if is_for_a_foe else figures.healing)


def as_fields(figures: ActionFigures | None) -> Result:
    """What is not exact is a float, so that it cannot be taken for exact."""
    if figures is None:
        return {"chance": None, "damage": None, "drop": None, "exact": False}
    numbers = {"chance": figures.chance, "damage": figures.damage, "drop": figures.drop}
    numbers |= {"healing": figures.healing} if figures.healing else {}
    if figures.is_exact:
        return {**numbers, "exact": True}
    rough = {key: None if number is None else float(number) for key, number in numbers.items()}
    return {**rough, "exact": False, **({"margin": sampling.margin(figures.trials)} if figures.trials else {})}


def figure_reports(inquiry: Inquiry, name: str, legal: Sequence[Option], found: Weighed) -> list[Report]:
    """An action has one row for all its targets. A pick or a rider has its own only if it changes the figures."""
    actor = Actor(inquiry.scene(LiveDice()), name)
    ways: dict[tuple[str, tuple[str, ...], str | None], dict[str | None, ActionFigures]] = {}
    for option, figures in zip(legal, found.figures, strict=True):
        attempt = option.attempt
        if figures and (figures.chance is not None or figures.damage or figures.healing):
            ways.setdefault((attempt.action, attempt.riders, attempt.pick), {})[attempt.target] = figures
    rows, chances = [], dict[str, list[str]]()
    for (action, riders, pick), by_target in ways.items():
        simpler = {(action, (), pick), (action, riders, None), (action, (), None)} - {(action, riders, pick)}
        if any(ways.get(each) == by_target for each in simpler):
            continue
        title = joined(actor.edition[action].name, pick and spoken(pick), by=": ")
        title = joined(title, listed(actor.edition[key].name for key in riders), by=" with ")
        if any(each.damage or each.healing for each in by_target.values()):
            rows.append(_row(title, by_target))
        else:
            chances.setdefault(_chance(by_target.values()), []).append(title)
    reports = [_without_empty_columns(rows)] if rows else []
    if chances:
        others = [(chance, ", ".join(titles)) for chance, titles in chances.items()]
        reports.append(Report("The chances of the others" if rows else "Their chances", (), others))
    return [*reports[:-1], replace(reports[-1], note=" ".join(found.assumed))] if reports else []


def _without_empty_columns(rows: Sequence[Sequence[str]]) -> Report:
    columns = ("Action", "Chance", "Damage", "Drops", "Healing")
    kept = [place for place in range(len(columns)) if any(row[place] for row in rows)]
    return Report("Damage and healing", [columns[at] for at in kept], [[row[at] for at in kept] for row in rows])


def _row(title: str, figures: Mapping[str | None, ActionFigures]) -> tuple[str, ...]:
    mark = _mark(figures.values())
    damages = [each.damage for each in figures.values() if each.damage]
    drops = _most_first({target: each.drop for target, each in figures.items() if each.drop})
    healings = _most_first({target: each.healing for target, each in figures.items() if each.healing})
    return (
        title,
        _chance(figures.values()),
        mark + _span(map(_mean, sorted(damages))) if damages else "",
        _by_target({target: mark + percent(chance) for target, chance in drops}, len(figures)),
        _by_target({target: mark + _mean(amount) for target, amount in healings}, len(figures)),
    )


def _most_first(numbers: Mapping[str | None, Fraction]) -> list[tuple[str | None, Fraction]]:
    return sorted(numbers.items(), key=lambda each: -each[1])


def _by_target(texts: Mapping[str | None, str], targets: int) -> str:
    """
    >>> _by_target({"Orc 1": "5%", "Orc 2": "5%"}, 2), _by_target({"Orc 1": "40%", "Imp": "5%", "Rat": "5%"}, 6)
    ('5%', 'Orc 1 40%; Imp and Rat 5%')
    """
    groups: dict[str, list[str]] = {}
    for target, text in texts.items():
        groups.setdefault(text, []).append(target or "")
    if len(texts) == targets and len(groups) == 1:
        return next(iter(groups))
    named = [joined(listed(names, most=_MOST_NAMED), text, by=" ") for text, names in groups.items()]
    return joined(*named[:_MOST_NAMED], "others less" if named[_MOST_NAMED:] else "")


def _chance(figures: Iterable[ActionFigures]) -> str:
    rolled = [each for each in figures if each.chance is not None]
    return _mark(rolled) + _span(map(percent, sorted(each.chance or 0 for each in rolled))) if rolled else ""


def _mark(figures: Iterable[ActionFigures]) -> str:
    return "" if all(each.is_exact for each in figures) else "~"


def _mean(number: Fraction) -> str:
    return f"{float(number):.1f}"


def _span(ordered: Iterable[str]) -> str:
    low, *others = ordered
    return f"{low} to {others[-1]}" if others and others[-1] != low else low
