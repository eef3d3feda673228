"""Dice for play: the product's own or real ones, with a tape of every face and a log of the arithmetic."""

import random
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial, reduce
from typing import NoReturn, TypeVar

from msgspec import Struct

from rollkeeper.dice.protocol import Ask, Dice, DiceError, Reading, W, Who
from rollkeeper.dice.supply import AUTO, Supply, read_face

T = TypeVar("T")
A = TypeVar("A")

_NO_NAME = "none"


class Line(Struct, frozen=True, omit_defaults=True):
    """A line of the log, and what players see of it. `aside` is a hidden player character, and what they alone see."""

    text: str
    public: str | None = None
    aside: tuple[str, str] | None = None


class Roll(Struct, omit_defaults=True):
    """One roll on the tape. `word` is a verdict or a choice, and `repeat` counts earlier rolls of this who and why."""

    who: str | None
    why: str
    faces: list[int]
    sides: list[int]
    word: str | None = None
    repeat: int = 0


class Due(Struct, frozen=True):
    """A roll or a choice that a command waits for. A `secret` hint holds a foe's numbers.

    A choice that has a `hint` takes any text besides its options.
    """

    who: str | None
    why: str
    count: int = 0
    sides: int = 0
    hint: str = ""
    secret: bool = False
    verdicts: tuple[str, ...] = ()
    options: dict[str, str] = {}


class Waiting(Exception):
    """The rule cannot go on until these are answered."""

    def __init__(self, due: list[Due]) -> None:
        super().__init__(due)
        self.due = due


class LiveDice(Dice):
    """Takes each roll from the earlier `tape` if it is there, else from the `supply`, else rolls it or waits."""

    def __init__(
        self, supply: Supply | None = None, rng: random.Random | None = None, tape: Iterable[Roll] = ()
    ) -> None:
        self._supply = supply or Supply()
        self._words = deque(word.lower() for word in self._supply.words)
        self._rng = rng or random.Random()
        self._earlier = {(roll.who, roll.why, roll.repeat): roll for roll in tape}
        self._repeats: Counter[tuple[str | None, str]] = Counter()
        self.tape: list[Roll] = []
        self.lines: list[Line] = []

    def check_all_used(self) -> None:
        if self._words:
            extra = ",".join(self._words)[:40]
            raise DiceError(f"Too many dice: no roll is left for {extra}. Give only the faces that the rules ask for.")

    def read(self, reading: Reading[T], who: Who | None, why: str, *, against: Who | None = None) -> T:
        roll, earlier = self._start(who, why)
        about = [someone for someone in (who, against) if someone is not None]
        title = f"{who.name}'s {why}" if who else why[0].upper() + why[1:]
        verdicts = reading.verdicts()
        if earlier.word in verdicts:
            roll.word = earlier.word
        elif not earlier.faces and self._next_word(who) in (AUTO, *(verdicts if self._supply.rules else ())):
            roll.word = self._words.popleft()
        if roll.word is not None and roll.word in verdicts:
            self.announce(f"{title}: the GM rules {roll.word.replace('_', ' ')}.", *about)
            return verdicts[roll.word]
        automatic, roll.word = roll.word == AUTO, None

        def draw(count: int, sides: int) -> list[int]:
            start = len(roll.faces)
            for index in range(start, start + count):
                if earlier.sides[index : index + 1] == [sides]:
                    face = earlier.faces[index]
                elif not automatic and self._next_word(who) not in (None, AUTO):
                    face = read_face(self._words.popleft(), sides, title)
                elif automatic or not self._is_asked(who):
                    face = self._rng.randint(1, sides)
                else:
                    secret = any(someone.foe or someone.hidden for someone in about)
                    left = start + count - index
                    self.wait_for(Due(roll.who, why, left, sides, reading.hint(), secret, tuple(verdicts)))
                roll.faces.append(face)
                roll.sides.append(sides)
            return roll.faces[start:]

        value = reading.roll(draw)
        if roll.faces:
            glimpse = reading.glimpse(roll.faces, own=who is not None and not who.foe)
            self.say(f"{title}: {reading.explain(roll.faces)}.", *about, public=glimpse and f"{title}: {glimpse}.")
        return value

    def choose(self, who: Who, why: str, options: Mapping[str, str], default: str) -> str:
        roll, earlier = self._start(who, why)
        word = earlier.word if earlier.word in options else None
        if word is None and self._next_word(who) is not None:
            word = self._words.popleft()
        if word is None and not self._is_chosen_for(who):
            self.wait_for(Due(who.name, why, options=dict(options)))
        roll.word = default if word in (None, AUTO) else word
        if roll.word not in options:
            raise DiceError(f'"{roll.word}" is not a choice for {who.name}\'s {why}. Pick one: {", ".join(options)}.')
        return roll.word

    def write(self, who: Who, why: str) -> str | None:
        roll, earlier = self._start(who, why)
        roll.word = earlier.word
        if roll.word is None and self._next_word(who) is not None and not "".join(self._words).isdecimal():
            roll.word = " ".join(self._supply.words[-len(self._words) :])
            self._words.clear()
        if roll.word is None and not self._is_chosen_for(who):
            self.wait_for(Due(who.name, why, hint="Type its name", options={_NO_NAME: "leave it open"}))
        roll.word = roll.word or _NO_NAME
        return None if roll.word.lower() == _NO_NAME else roll.word

    def fold(self, asks: Sequence[Ask[T]], step: Callable[[A, T], A], start: A) -> A:
        return reduce(step, _together([partial(self.read, *ask) for ask in asks]), start)

    def each(self, creatures: Sequence[W], rule: Callable[[W], T], *, needed: Collection[str] = ()) -> dict[str, T]:
        results = _together([partial(rule, creature) for creature in creatures])
        return {creature.name: result for creature, result in zip(creatures, results, strict=True)}

    def settle(self, rule: Callable[..., T], *args: object) -> T:
        return rule(*args, self)

    def say(self, text: str, *about: Who, public: str | None = None) -> None:
        public = public if any(who.foe for who in about) else text
        hidden = {who.name: who.foe for who in about if who.hidden}
        aside = (min(hidden), public) if public and list(hidden.values()) == [False] else None
        self.lines.append(Line(text, None if hidden else public, aside))

    def wait_for(self, due: Due) -> NoReturn:
        raise Waiting([due])

    def _start(self, who: Who | None, why: str) -> tuple[Roll, Roll]:
        """Put a new roll on the tape, and find what an earlier run had for it."""
        name = who.name if who else None
        roll = Roll(name, why, [], [], repeat=self._repeats[name, why])
        self._repeats[name, why] += 1
        self.tape.append(roll)
        return roll, self._earlier.get((name, why, roll.repeat)) or Roll(name, why, [], [])

    def _next_word(self, who: Who | None) -> str | None:
        if not self._words:
            return None
        if self._supply.owner is not None:
            theirs = who is not None and who.name == self._supply.owner
        else:
            theirs = self._supply.asked != "players" or self._is_asked(who) or not self._words[0].isdecimal()
        return self._words[0] if theirs else None

    def _is_chosen_for(self, who: Who) -> bool:
        return self._supply.auto and self._supply.owner in (None, who.name)

    def _is_asked(self, who: Who | None) -> bool:
        if who is not None and who.name == self._supply.owner and self._supply.auto:
            return False
        if self._supply.asked == "players":
            return who is not None and not who.foe
        return self._supply.asked == "everyone"


def _together(rules: Sequence[Callable[[], T]]) -> list[T]:
    """Run every rule, so that all who must be waited for are asked at once."""
    results: list[T] = []
    due: list[Due] = []
    for rule in rules:
        try:
            results.append(rule())
        except Waiting as waiting:
            due += waiting.due
    if due:
        raise Waiting(due)
    return results
