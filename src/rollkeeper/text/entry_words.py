"""The names of entries and of their parts, for where a command takes one."""

from collections.abc import Iterable, Mapping
from typing import Generic

from rollkeeper.core import choices
from rollkeeper.core.abilities.entries import Ability, AbilityKind
from rollkeeper.core.abilities.finding import matching, names_of
from rollkeeper.core.creature import C
from rollkeeper.core.entry_fields import with_book
from rollkeeper.core.fields import Field
from rollkeeper.core.names import starting_with
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.core.words import spoken


def holds_abilities(field: Field) -> bool:
    """Whether it is the field of a sheet that takes entries of any kind."""
    return field.name == "abilities" or "special abilities" in field.headings


class EntryWords(Generic[C, R]):
    """`given` holds the words that the line has so far. The first creature among them is the one who acts."""

    def __init__(self, scene: Scene[C, R], given: Mapping[str, str]) -> None:
        self._game, self._library, self._given = scene.game, scene.game.library, given
        self._edition = with_book(self._library, scene.edition)
        fitting = (starting_with(word, scene.creatures) for word in given.values() if word)
        self._named = [scene[min(names, key=len)] for names in fitting if names]

    def of(self, words: str) -> dict[str, str]:
        """Those of the vocabulary that an `Arg.words` or a field names, each with a hint."""
        kinds = self._library.vocabulary.kinds
        match words:
            case "entry":
                return self._entries(self._edition.book.headings)
            case "entry_kind":
                return {kind: each.plural for kind, each in kinds.items() if self._edition.book.keys_of(kind)}
            case "action" | "rider":
                return {each.name: "" for each in self._parts("action" if words == "action" else "rider")}
            case "tier":
                from rollkeeper.core.describing.entries import phrases_of

                return {tier.lower(): "" for tier in phrases_of(self._game).tiers}
            case "talent":
                return self._talents()
            case "pick" | "choice":
                return dict.fromkeys(self._picks() if words == "pick" else self._options(), "")
        if (kind := words.removesuffix("s") if words not in kinds else words) not in kinds or kind == "ability":
            return {}
        return (self._named and self._own(kind)) or self._entries(self._edition.book.keys_of(kind))

    def of_field(self, field: Field) -> dict[str, str]:
        return self.of("entry" if holds_abilities(field) else field.name.removeprefix("secondary_"))

    def _entries(self, keys: Iterable[str]) -> dict[str, str]:
        headings = self._edition.book.headings
        return {headings[key].name: spoken(headings[key].kind) for key in keys}

    def _own(self, kind: str) -> dict[str, str]:
        creature = self._named[0]
        headings = (self._library.of(creature).book.headings[key] for key in self._library.in_force(creature).entries)
        return {each.name: "" for each in headings if each.kind == kind}

    def _parts(self, kind: AbilityKind) -> list[Ability[C]]:
        """A rider may be the target's too."""
        found = (self._library.open_to(each, kind) for each in (self._named if kind == "rider" else self._named[:1]))
        return [each for parts in found for each in parts if each.entry and "unlisted" not in each.tags]

    def _talents(self) -> dict[str, str]:
        if not self._named:
            return {}
        creature = self._named[0]
        book = self._library.of(creature).book
        with_choice = {
            book[key].name: "a choice" for key in self._library.in_force(creature).entries if book[key].choice
        }
        return dict.fromkeys(choices.offering(self._library, creature).values(), "an offer") | with_choice

    def _picks(self) -> list[str]:
        parts = {each.key: each for each in self._parts("action")}
        names = {key: each.name for key, each in parts.items()}
        meant = (key for word in list(self._given.values())[1:2] for key in matching(word, names))
        return next(([*parts[key].picks] for key in meant), [])

    def _options(self) -> Iterable[str]:
        edition = self._edition
        for key in matching(self._given.get("ability", ""), names_of(edition, edition.book.keys_with_a_choice))[:1]:
            if choice := edition.book[key].choice:
                return choices.shown(edition, choice.options or edition.book.keys_of(choice.of))
        return ()
