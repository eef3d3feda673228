"""A character in the making."""

from typing import TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.building import Option, Question
from rollkeeper.core.kits import equipped
from rollkeeper.games.ettes.character import Character, Sheet
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.skills import SKILLS
from rollkeeper.games.ettes.talents import class_key, facts_of
from rollkeeper.games.ettes.words.advancement import ClassFacts

F = TypeVar("F")


class Build(Struct, frozen=True):
    """The `scene` is only read, for its book and its catalog. `answered` has the key of each answer that the sheet does
    not show. `rolls` are still to be handed out, and `points` are the skill points placed so far.
    """

    scene: Play
    character: Character
    is_new: bool
    answered: tuple[str, ...] = ()
    rolls: tuple[int, ...] = ()
    bundle: str = ""
    points: tuple[str, ...] = ()
    raising: str = ""
    """The skill for which the number of points is asked next."""

    @property
    def sheet(self) -> Sheet:
        return self.character.sheet

    @property
    def edition(self) -> Edition[Character]:
        return self.scene.edition

    @property
    def class_facts(self) -> ClassFacts:
        return facts_of_class(self.edition, self.sheet.class_name)

    def with_sheet(self, sheet: Sheet) -> "Build":
        return replace(self, character=equipped(self.scene.game, self.edition, replace(self.character, sheet=sheet)))

    def changed(self, **changes: object) -> "Build":
        return self.with_sheet(replace(self.sheet, **changes))

    def having_answered(self, key: str) -> "Build":
        return replace(self, answered=(*self.answered, key))

    def entry_option(self, key: str) -> Option:
        return Option(self.edition.book.headings[key].name, entry=key)


Asked: TypeAlias = Question[Build]


def facts_of_class(edition: Edition[Character], class_name: str) -> ClassFacts:
    """A class that the book lacks gives nothing."""
    return facts_of(edition, class_key(class_name), ClassFacts) or ClassFacts()


def entries_of(edition: Edition[Character], kind: str, shape: type[F]) -> dict[str, F]:
    return {key: facts for key in edition.book.keys_of(kind) if (facts := facts_of(edition, key, shape))}


def with_skill(sheet: Sheet, skill: str, value: int) -> Sheet:
    return replace(sheet, skills=tuple(value if each == skill else sheet.base(each) for each in SKILLS))


def rank_of(class_skills: tuple[str, ...], skill: str) -> int:
    """0 for the first class skill, and so on. Options that go with a low one are offered first."""
    return class_skills.index(skill) if skill in class_skills else len(SKILLS)
