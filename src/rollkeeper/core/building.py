"""Building or levelling a character, one question at a time, in any game.

A game says which questions are open. Every front end walks through them in the same way, so none holds a rule.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pkgutil import resolve_name
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from msgspec import Struct

from rollkeeper.core.command import Call
from rollkeeper.core.creature import C
from rollkeeper.core.game import Game
from rollkeeper.core.report import Report
from rollkeeper.core.scene import Scene
from rollkeeper.core.sides import is_member
from rollkeeper.core.state import R
from rollkeeper.core.words import counted, listed
from rollkeeper.dice.protocol import Ask

B = TypeVar("B")
"""A game's own record of a character that is being built."""

SKIP = "skip"
"""The answer that leaves all the choices of one key for another time."""


class Option(NamedTuple):
    """`entry` is the key of the book's entry that it stands for. `told` is how the log has it, if not by its name."""

    name: str
    detail: str = ""
    group: str = ""
    entry: str = ""
    told: str = ""


class Question(Struct, Generic[B], frozen=True, kw_only=True):
    """One pick among `keys`, the likeliest first. With none, it asks for the totals of its `rolls`, or else for text.

    `lock` says why an option is not legal, and `take` gives the build with that option. `noun` is what one such pick is
    called, and `level` the one that it comes with, if any.
    """

    key: str
    title: str
    noun: str
    take: Callable[[str], B]
    level: int = 0
    keys: Sequence[str] | None = None
    option: Callable[[str], Option] = Option
    lock: Callable[[str], str | None] = lambda _key: None
    rolls: Sequence[Ask[int]] = ()
    can_wait: bool = False
    """Whether it may be skipped, and is then still owed."""
    any_order: bool = False
    """Whether a typed list of its answers may be in any order."""
    assumed: str = ""
    """What a typed command takes without asking."""

    def legal(self) -> Iterator[str]:
        return (key for key in self.keys or () if self.lock(key) is None)

    @property
    def is_open(self) -> bool:
        """Nobody is asked for what they cannot have."""
        return self.keys is None or any(self.legal())


class Answer(NamedTuple):
    key: str
    value: str
    noun: str
    level: int
    told: str
    of_dice: bool


class Spending(NamedTuple):
    """What a character has to spend at any time, and the button for it."""

    text: str
    label: str
    call: Call


class Builder(ABC, Generic[C, R, B]):
    """`command` takes a `name`, and `fields` with the answers of each key joined by commas."""

    command: str

    @abstractmethod
    def start(self, scene: Scene[C, R], name: str) -> B:
        """The build of the creature with this name, or of a new character."""

    @abstractmethod
    def questions(self, build: B) -> Iterator[Question[B]]:
        """Those that are known to be left, in the order in which they are asked. An answer may bring up more."""

    @abstractmethod
    def preview(self, build: B) -> list[Report]:
        """The character as it stands so far."""

    @abstractmethod
    def describe(self, build: B, key: str) -> Sequence[str]:
        """The lines that say what an entry would do for this character."""

    @abstractmethod
    def is_in_play(self, rules: R) -> bool: ...

    @abstractmethod
    def to_spend(self, creature: C) -> Spending | None: ...

    def owed(self, scene: Scene[C, R], name: str) -> str:
        """What a creature has yet to choose, in a few words, or nothing."""
        if not self.is_in_play(scene.rules) or not is_member(scene[name]):
            return ""
        nouns = Counter(each.noun for each in self.questions(self.start(scene, name)) if each.can_wait and each.is_open)
        return listed((counted(times, noun, _plural(noun)) for noun, times in nouns.items()), most=len(nouns))


def _plural(noun: str) -> str:
    return f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"


AnyBuilder: TypeAlias = Builder[Any, Any, Any]
"""A builder as the table holds it, which never looks into a build."""


def builder_for(game: Game[C, R], rules: R) -> AnyBuilder | None:
    builder: AnyBuilder | None = resolve_name(game.builder_at)() if game.builder_at else None
    return builder if builder and builder.is_in_play(rules) else None


class Walk(Struct, Generic[B], frozen=True):
    """A build with the answers that have led to it. Going back is keeping an earlier one."""

    builder: Builder[Any, Any, B]
    build: B
    answers: tuple[Answer, ...] = ()

    def next_question(self) -> Question[B] | None:
        skipped = {answer.key for answer in self.answers if answer.value == SKIP}
        left = self.builder.questions(self.build)
        return next((each for each in left if not (each.can_wait and each.key in skipped) and each.is_open), None)

    def after(self, question: Question[B], value: str) -> "Walk[B]":
        """The caller has heeded the question's lock, or overruled it."""
        if value == SKIP and question.can_wait:
            build, told = self.build, "left for later"
        else:
            build, option = question.take(value), question.option(value)
            told = option.told or option.name
        answer = Answer(question.key, value, question.noun, question.level, told, bool(question.rolls))
        return Walk(self.builder, build, (*self.answers, answer))

    def summary(self) -> list[tuple[str, str]]:
        """What was chosen, under headings such as "Level 2 spells"."""
        return [(heading, listed(told.values(), most=len(told))) for heading, told in self.chosen()]

    def chosen(self) -> list[tuple[str, dict[int, str]]]:
        """The same, each choice by the place of its first answer. One with no noun leads up to the next."""
        groups: dict[tuple[int, str], dict[int, str]] = {}
        first = 0
        for place, answer in enumerate(self.answers):
            if answer.noun:
                groups.setdefault((answer.level, answer.noun), {})[first] = answer.told
                first = place + 1
        return [
            (f"{f'level {level} ' if level else ''}{_plural(noun) if len(told) > 1 else noun}", told)
            for (level, noun), told in groups.items()
        ]

    def as_call(self, name: str) -> Call:
        """The command that makes all of these choices at once."""
        values: dict[str, list[str]] = {}
        for answer in self.answers:
            values.setdefault(answer.key, []).append(answer.value)
        fields: Mapping[str, str] = {key: ",".join(each) for key, each in values.items()}
        return Call(self.builder.command, {"name": name, "fields": fields})
