"""A creature's abilities as a sheet lists them: in groups, each with its price and why it cannot be used now."""

from collections import Counter
from collections.abc import Iterable, Iterator
from copy import copy
from functools import cached_property
from typing import Generic, NamedTuple

from msgspec.structs import replace

from rollkeeper.core import choices
from rollkeeper.core.abilities.entries import Ability
from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.board.movement import movement_of
from rollkeeper.core.claims import Price
from rollkeeper.core.command import Args, Call
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Code
from rollkeeper.core.legality import Objection
from rollkeeper.core.options import Option
from rollkeeper.core.repertoire import CHOICES, COMMON, GEAR, REACTIONS, RIDERS, STANDING, STORY, Place, Repertoire
from rollkeeper.core.report import joined
from rollkeeper.core.state import R
from rollkeeper.core.words import in_hexes, listed

THING = "thing:"
"""Before the title of something that is carried, where the key of an entry would stand."""


class Row(NamedTuple):
    """Its `call` opens a form or, if it is `instant`, is made at once.

    With no call it opens the page of the `entry`, or of a common rider by its key. One that `is_passing` comes and goes
    with its moment. It is also found by the names of the entries `through` which it is had.
    """

    title: str
    entry: str
    notes: tuple[str, ...] = ()
    chance: str = ""
    blocked: str = ""
    call: Call | None = None
    instant: bool = False
    is_passing: bool = False
    through: tuple[str, ...] = ()


class Group(NamedTuple):
    place: Place
    rows: list[Row]

    @property
    def blocked(self) -> str:
        """The reason that most of its rows share, if they do, which is then said once."""
        reason, count = Counter(row.blocked for row in self.rows).most_common(1)[0]
        return reason if count > max(1, len(self.rows) // 2) else ""


class Order(NamedTuple):
    """What is to become of the offers of the ability with this `label`."""

    title: str
    label: str
    order: str

    def args(self, name: str, order: str) -> Args:
        """Those of the command `offer` that changes it."""
        return {"name": name, "ability": self.label, "order": order}


def orders_of(own: Repertoire[C, R]) -> list[Order]:
    offering = {} if own.edition.is_plain else choices.offering(own.library, own.creature)
    if own.scene.atlas.current is not None:
        offering |= movement_of(own.scene.game).offers(own.scene, own.creature.name)
    return sorted(
        Order(name, label, own.actions.standing_order(own.creature, label)) for label, name in offering.items()
    )


def groups_of(own: Repertoire[C, R]) -> list[Group]:
    """What comes and goes is last in each, so that using a row moves none of the others.

    With only the game's common content, the card says it all but the gear.
    """
    things, placed = own.things(), list[tuple[Place, Row]]()
    if not own.edition.is_plain:
        writer = _Writer(own)
        placed = [*writer.actions(), *writer.riders()]
        placed += writer.entries({row.entry for _, row in placed}.union(*(each.entries for each in things)))
        placed = [(place, row._replace(through=writer.through(row.entry))) for place, row in placed]
    placed.sort(key=lambda each: (each[1].is_passing, each[1].title))
    placed += [(GEAR, Row(each.title, THING + each.title, each.notes)) for each in things]
    groups: dict[Place, list[Row]] = {}
    for place, row in sorted(placed, key=lambda each: each[0]):
        groups.setdefault(place, []).append(row)
    return [Group(*each) for each in groups.items()]


def rows_for(own: Repertoire[C, R], options: Iterable[Option]) -> Iterator[Row]:
    return map(_Writer(own).row_of, options)


class _Writer(Generic[C, R]):
    def __init__(self, own: Repertoire[C, R]) -> None:
        self.own, self.me, self.rules = own, own.creature, own.actions
        self.pools = own.actions.pools_of(own.creature)
        apart = {each.label for each in own.panel.uses(own.creature)}
        self.at_the_head = {key for key, name in self.pools.items() if name not in apart}
        """The pools that the figures at the head of the sheet show."""

    @cached_property
    def _givers(self) -> dict[str, str]:
        book, givers = self.own.edition.book, dict[str, str]()
        for key, carrier in self.own.library.in_force(self.me).entries.items():
            entry = book[key]
            chosen = carrier.picks if entry.choice and entry.choice.grants else ()
            givers |= dict.fromkeys((*chosen, *(entry.standing.grants if entry.standing else ())), key)
        return givers

    def through(self, key: str) -> tuple[str, ...]:
        """The names of an entry, of the one that gives it, and so on."""
        book, names = self.own.edition.book, dict[str, str]()
        while key in book and key not in names:
            names[key] = book.headings[key].name
            key = self._givers.get(key, "")
        return tuple(names.values())

    def actions(self) -> Iterator[tuple[Place, Row]]:
        """An entry's own action is always there. Its others, and the common ones, come and go with their moment.

        None comes or goes merely because the turn has passed.
        """
        own, after_the_turn = self.own, copy(self.own)
        after_the_turn.table = replace(own.table, tags=own.table.tags ^ {"own_turn"})
        for ability in own.abilities:
            if option := own.best.get(ability.key):
                yield own.place_of(ability), self.row_of(option)
                continue
            waits = (
                "fighting" in own.table.tags and _asks_whose_turn(ability) and next(after_the_turn.ways(ability), None)
            )
            if waits or ability.key == ability.entry:
                row = self.row_of(own.judge(waits.attempt)) if waits else self._idle(ability)
                yield own.place_of(ability), row

    def _idle(self, ability: Ability[C]) -> Row:
        """Its reason is one that holds whoever the target is, and not what is wrong with the first at hand."""
        own = self.own
        tried = [own.judge(each) for each in own.attempts(ability)]
        possible = [each for each in tried if not each.is_impossible]
        option = next(iter(possible or tried), None) or own.judge(Attempt(own.name, ability.key))
        if ability.target != "none":
            everywhere = (each.assessment.objections for each in (*possible, own.judge(Attempt(own.name, ability.key))))
            shared = set(option.assessment.objections).intersection(*everywhere)
            kept = tuple(
                each for each in option.assessment.objections if each in shared and each.code is not Code.IMPOSSIBLE
            )
            option = option._replace(assessment=replace(option.assessment, objections=kept))
        row = self.row_of(option)
        idle = "Nothing calls for it now." if ability.target == "none" else "It has no target now."
        return row._replace(blocked=row.blocked or idle)

    def row_of(self, option: Option) -> Row:
        own, price, objection = self.own, option.assessment.price, option.objection
        ability = own.edition[option.attempt.action]
        leaves_open = ability.target != "none" or ability.takes_amount or len(own.picks_of(ability)) > 1
        call = own.call_for(ability)
        is_one_tap = own.place_of(ability) is not COMMON and call.command == "use" and not leaves_open
        # What has only just appeared, or cannot be taken up again for nothing, must not be one stray tap.
        is_weighty = ability.granted or any(step.do in own.ending_steps for step in ability.steps)
        return Row(
            ability.name,
            ability.entry or ability.key,
            (*self._priced(ability, price), *self._reach(ability, option)),
            own.chance(option),
            self._in_brief(objection, price),
            call,
            instant=is_one_tap and not is_weighty and own.area(ability) is None,
            is_passing=ability.granted or (ability.offered is not None and ability.key != ability.entry),
        )

    def riders(self) -> Iterator[tuple[Place, Row]]:
        own = self.own
        reactions = own.library.open_to(self.me, "reaction")
        now, answers = Circumstances(self.me, tags=own.table.tags), {tag for each in reactions for tag in each.tags}
        for each in (*own.riders, *(each for each in reactions if each.entry)):
            price = own.price_of(each, now)
            notes = (*self._priced(each, price), *filter(None, [own.when_paid(each)]))
            blocked = self._in_brief(own.shortfall(each, price), price)
            row = Row(each.name, each.entry or each.key, notes, blocked=blocked, is_passing=each.granted)
            yield REACTIONS if each.kind == "reaction" or each.rides in ("reaction", *answers) else RIDERS, row

    def entries(self, shown: set[str]) -> Iterator[tuple[Place, Row]]:
        """Those with a choice, and those that have no row yet."""
        edition = self.own.edition
        for key, carrier in self.own.library.in_force(self.me).entries.items():
            entry = edition.book[key]
            if entry.choice:
                made = listed(choices.shown(edition, carrier.picks)) or "Not chosen yet"
                call = Call("choose", {"name": self.own.name, "ability": key})
                yield CHOICES, Row(entry.name, key, (made, "each day") if entry.choice.daily else (made,), call=call)
            elif key not in shown:
                notes = (f"{self._left(key)} left",) if key in entry.pools and key not in self.at_the_head else ()
                yield STORY if entry.support == "story" else STANDING, Row(entry.name, key, notes)

    def _priced(self, ability: Ability[C], price: Price) -> Iterator[str]:
        for pool, amount in price:
            worded = self.rules.worded(((pool, amount),), self.me)
            if pool in self.rules.points or pool in self.at_the_head:
                yield worded
            elif amount == 1 and self.pools.get(pool) == ability.name:
                yield f"{self._left(pool)} left"
            else:
                yield f"{worded} ({self._left(pool)})"

    def _left(self, pool: str) -> str:
        return f"{self.rules.left(self.me, pool)} of {self.own.edition.bounds_of(self.me, pool)[1]}"

    def _reach(self, ability: Ability[C], option: Option) -> Iterator[str]:
        if not (ability.range or ability.size):
            return
        now, carrier = self.own.circumstances(option), self.rules.carrier(self.me, ability)
        reach, size = (
            value and self.own.library.total(stat, value.number(now, carrier), now).value
            for stat, value in (("range", ability.range), ("area_size", ability.size))
        )
        if reach:
            yield f"range {reach}"
        if size:
            yield in_hexes(size) if ability.area == "hexes" else joined(ability.area, str(size), by=" ")

    def _in_brief(self, objection: Objection | None, price: Price) -> str:
        """Its row has the price already."""
        if objection is None:
            return ""
        if objection.code is Code.OUT_OF_TURN:
            return f"Not {self.own.name}'s turn."
        own_turn, points = "own_turn" in self.own.table.tags, self.rules.points
        short = (pool for pool, amount in price if amount > self.rules.left(self.me, pool, own_turn=own_turn))
        is_a_shortfall = objection.code in (Code.CANNOT_PAY, Code.USED_UP) and not self.own.table.commander
        if not is_a_shortfall or (pool := next(short, None)) is None:
            return objection.reason
        if pool in points or pool in self.at_the_head or self.rules.left(self.me, pool):
            return f"Not enough {points[pool].title if pool in points else self.pools.get(pool, 'left')}."
        return "None left."


def _asks_whose_turn(ability: Ability[C]) -> bool:
    conditions = filter(None, [ability.offered, *(each.when for each in ability.refused)])
    return any(test.word == "own_turn" for condition in conditions for test in condition.tests)
