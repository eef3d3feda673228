"""The parts of the abilities that one creature has now, sorted so that a rule finds its own at once."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Generic, NamedTuple, get_args

from rollkeeper.core.abilities.entries import Ability, Entry, Modifier, Restriction, Side, Step, Trigger, Watched
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.creature import C
from rollkeeper.core.effects import Effect
from rollkeeper.core.words import spoken
from rollkeeper.dice.readings import signed


class InForce(Generic[C]):
    """Each part stands with the effect that brings it, in the order in which the effects began.

    `entries` are those of the book that the creature has, and `actions` their actions, reactions and riders.
    `labels` are those of its effects, and of the conditions that they count as.
    """

    def __init__(self) -> None:
        self.modifiers: dict[Side, dict[str, list[tuple[Modifier[C], Effect]]]] = {
            side: defaultdict(list) for side in get_args(Side)
        }
        self.forbids: dict[Side, list[tuple[Restriction[C], Effect]]] = {side: [] for side in get_args(Side)}
        self.triggers: dict[tuple[Watched, str], list[tuple[Trigger[C], Effect]]] = defaultdict(list)
        self.entries: dict[str, Effect] = {}
        self.givers: list[tuple[Entry[C] | Ability[C], Effect]] = []
        """The entries, and the actions that are granted alone."""
        self.labels: set[str] = set()
        self.withheld: set[str] = set()
        self.heeded: set[str] = set()
        """The occasions of other creatures on which it has a trigger."""

    @cached_property
    def actions(self) -> Mapping[str, tuple[Ability[C], Effect]]:
        found: dict[str, tuple[Ability[C], Effect]] = {}
        for given, carrier in self.givers:
            if isinstance(given, Entry):
                found |= {part.key: (part, carrier) for part in given.parts if not (part.is_borne or part.granted)}
            else:
                found.setdefault(given.key, (given, carrier))
        return found

    def add(self, ability: Ability[C], effect: Effect) -> None:
        for modifier in ability.modifiers:
            self.modifiers[modifier.side][modifier.stat].append((modifier, effect))
        for restriction in ability.forbids:
            self.forbids[restriction.side].append((restriction, effect))
        for trigger in ability.triggers:
            self.triggers[trigger.side, trigger.on].append((trigger, effect))
            if trigger.side != "own":
                self.heeded.add(trigger.on)

    def reaches_others(self, occasions: tuple[str, ...]) -> bool:
        """Whether a trigger on these occasions may read or change anyone but its bearer, or set off another."""
        return any(
            side != "own" or not _is_private(trigger)
            for (side, occasion), triggers in self.triggers.items()
            if occasion in occasions
            for trigger, _ in triggers
        )


_KEEP_TO_THEMSELVES = ("say", "end", "heal", "gain", "lose", "check")


def _is_private(part: Trigger[C] | Step[C]) -> bool:
    if part.when and any(test.subject != "me" or " source " in f" {test.word}" for test in part.when.tests):
        return False
    if isinstance(part, Trigger):
        return all(map(_is_private, part.steps))
    names = part.amount.names if part.amount else ()
    speaks_of_source = part.need == "noted" or "{source}" in part.text or any("source " in name for name in names)
    return part.do in _KEEP_TO_THEMSELVES and part.to in ("me", "bearer") and not speaks_of_source


class Term(NamedTuple):
    """What one effect or rider did to a stat."""

    label: str
    amount: int
    secret: bool = False


class Total(NamedTuple):
    """A stat after its modifiers. The terms add up to the difference from its base."""

    value: int
    terms: tuple[Term, ...] = ()

    def working(self) -> str:
        """
        >>> Total(12, (Term("rage", 4), Term("weary", -2))).working()
        ' + 4 rage - 2 weary'
        """
        return "".join(f"{signed(term.amount)} {spoken(term.label)}" for term in self.terms)


def _divided_up(number: int, by: int) -> int:
    return -(-number // max(1, by))


def _divided_down(number: int, by: int) -> int:
    return number // max(1, by)


def apply_stages(
    base: int, found: list[tuple[Modifier[C], Effect]], now: Circumstances[C], *, rounds_up: bool = False
) -> Total:
    """Ruling: different abilities add up, and one that comes from two sources counts once, the stronger."""
    added: dict[Effect, int] = {}
    staged = []
    for modifier, effect in found:
        if modifier.multiply or modifier.divide or modifier.at_least or modifier.at_most:
            staged.append((modifier, effect))
        elif modifier.add is None:
            added[effect] = 1
        if modifier.add is not None:
            added[effect] = added.get(effect, 0) + modifier.add.number(now, effect)
    strongest: dict[str, Term] = {}
    for effect, amount in added.items():
        if abs(amount) > abs(strongest[effect.label].amount if effect.label in strongest else 0):
            strongest[effect.label] = Term(effect.label, amount, effect.secret)
    terms = list(strongest.values())
    value = base + sum([term.amount for term in terms])
    if not staged:
        return Total(value, tuple(terms))
    divided = _divided_up if rounds_up else _divided_down
    for stage, combine in (("multiply", int.__mul__), ("divide", divided), ("at_least", max), ("at_most", min)):
        counted = set()
        for modifier, effect in staged:
            if (operand := getattr(modifier, stage)) is not None and (effect.label, operand) not in counted:
                counted.add((effect.label, operand))
                if (after := combine(value, operand.number(now, effect))) != value:
                    terms.append(Term(effect.label, after - value, effect.secret))
                    value = after
    return Total(value, tuple(terms))
