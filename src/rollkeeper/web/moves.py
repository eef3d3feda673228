"""A creature's legal actions as a page lists them: those on one target at a time, and those that take none."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from rollkeeper.core.command import Call
from rollkeeper.core.creature import Creature
from rollkeeper.core.options import Option, call_of, options
from rollkeeper.core.repertoire import Place, Repertoire
from rollkeeper.core.report import joined
from rollkeeper.core.rows import Row, rows_for
from rollkeeper.core.sides import are_opposed, is_bystander, side_of
from rollkeeper.core.words import listed, spoken
from rollkeeper.odds.inquiry import Inquiry
from rollkeeper.odds.option_figures import weighed
from rollkeeper.odds.prospects import in_own_turn
from rollkeeper.odds.weighing import ActionFigures
from rollkeeper.web.advice import repertoire_in

Own: TypeAlias = Repertoire[Creature, Struct]


class Move(NamedTuple):
    """One tap makes the `deed`. With none, there is more to say first, in the `form`."""

    title: str
    notes: tuple[str, ...]
    deed: Call | None
    form: Call
    figures: ActionFigures | None


class Moves(NamedTuple):
    """`targets` are all at whom it could aim, each with its side, and `aimed` are the moves on the one `target`.

    Until they are `weighed`, the same moves have no figures. `has_turn` says whether they can be ranked and played.
    """

    name: str
    targets: dict[str, str]
    target: str | None
    aimed_to_harm: bool
    aimed: list[Move]
    others: list[Move]
    why_none: str
    is_supposed: bool
    has_turn: bool
    is_weighed: bool
    assumed: Sequence[str]


def moves_of(inquiry: Inquiry, name: str, target: str | None, *, weigh: bool) -> Moves:
    supposed = in_own_turn(inquiry, name)
    own = repertoire_in(supposed, name)
    scene, legal = own.scene, [each for each in options(own.scene, name) if _is_listed(own, each)]
    legal.sort(key=lambda each: _place(own, each))
    targets = _likeliest_first(own, (each.attempt.target for each in legal if each.attempt.target))
    target = target if target in targets else next(iter(targets), None)
    aimed = [each for each in legal if target and each.attempt.target == target]
    others = _one_of_each(each for each in legal if not each.attempt.target)
    shown = [*aimed, *others]
    figures, assumed = weighed(supposed, name, shown) if weigh else ([None] * len(shown), [])
    moves = [_move(own, *each) for each in zip(shown, rows_for(own, shown), figures, strict=True)]
    reasons = (each.objection.reason for each in own.best.values() if each.objection and not moves)
    has_turn = supposed is inquiry and scene.in_fight(name) and scene.has_turn(name) and not is_bystander(own.creature)
    lists = target is not None and are_opposed(own.creature, scene[target]), moves[: len(aimed)], moves[len(aimed) :]
    return Moves(name, targets, target, *lists, next(reasons, ""), supposed is not inquiry, has_turn, weigh, assumed)


def _is_listed(own: Own, option: Option) -> bool:
    """Harm is for opponents and help for the rest. A rider on one of its own entries is left to that entry's form."""
    attempt = option.attempt
    if option.objection or (attempt.riders and own.edition[attempt.action].entry):
        return False
    if attempt.target is None:
        return not attempt.riders
    return ("hostile" in option.assessment.tags) == are_opposed(own.creature, own.scene[attempt.target])


def _place(own: Own, option: Option) -> tuple[bool, Place]:
    """An action that has a command to itself is the usual one, and comes first."""
    ability = own.edition[option.attempt.action]
    return own.call_for(ability).command != ability.key, own.place_of(ability)


def _likeliest_first(own: Own, names: Iterable[str]) -> dict[str, str]:
    named = set(names)
    targets = [each for each in own.scene.creatures.values() if each.name in named]
    targets.sort(key=lambda each: (not are_opposed(own.creature, each), is_bystander(each), each.status != "up"))
    return {each.name: side_of(each) for each in targets}


def _one_of_each(found: Iterable[Option]) -> list[Option]:
    first: dict[str, Option] = {}
    for option in found:
        first.setdefault(option.attempt.action, option)
    return list(first.values())


def _move(own: Own, option: Option, row: Row, figures: ActionFigures | None) -> Move:
    attempt, ability = option.attempt, own.edition[option.attempt.action]
    form = own.call_for(ability, attempt.target)
    if attempt.target is None:
        return Move(row.title, row.notes, row.call if row.instant else None, form, figures)
    title = joined(row.title, attempt.pick and spoken(attempt.pick), by=": ")
    title = joined(title, listed(own.edition[key].name for key in attempt.riders), by=" with ")
    later = [f"then {own.actions.worded(option.later, own.creature)}"] if option.later else []
    may_have_more = ability.target == "several" and own.actions.most_targets(ability, own.circumstances(option)) > 1
    is_settled = not (may_have_more or ability.area or ability.takes_amount)
    return Move(title, (*row.notes, *later), call_of(own.scene, attempt) if is_settled else None, form, figures)
