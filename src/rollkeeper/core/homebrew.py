"""Putting a campaign's own files of abilities and foes in play, once nothing in them is at fault."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.names import TomlTable, is_entry, name_in, parts_in
from rollkeeper.core.abilities.own_files import (
    FOE,
    MOST_IN_ALL,
    OPEN,
    abilities_in,
    check_shape,
    is_open,
    refuse_all,
    tables_in,
)
from rollkeeper.core.abilities.reading import at_place
from rollkeeper.core.abilities.review import faults_in
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.creature import C, changed
from rollkeeper.core.errors import Refusal
from rollkeeper.core.homebrew_foes import CIRCULAR, foe_faults
from rollkeeper.core.kits import talent
from rollkeeper.core.options import options
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import HOMEBREW, R, State
from rollkeeper.core.toml_text import as_pasted
from rollkeeper.core.words import key_of, listed, plain_text, quoted
from rollkeeper.dice.live import LiveDice
from rollkeeper.dice.protocol import GM_ONLY

_LONGEST_NAME = 60


class FaultyFiles(Refusal):
    """These `files` cannot be put in play. The reason names the one in which the fault lies."""

    def __init__(self, fault: Refusal, files: Iterable[str]) -> None:
        super().__init__(fault.reason, typed=fault.typed)
        self.files = tuple(files)


def file_named(scene: Scene[C, R], word: str) -> str:
    """The name under which a file is kept. Only a whole name matches, since it may be a new one."""
    name = plain_text(word, "A homebrew file's name", _LONGEST_NAME).removesuffix(".toml")
    if not key_of(name).strip("_") or set(name) & set('"/\\'):
        raise Refusal(f"{quoted(word)} cannot name a homebrew file. Give a word or a few, with no quote or slash.")
    return next((known for known in scene.shelf(HOMEBREW) if key_of(known) == key_of(name)), name)


def tidied(text: str) -> str:
    return unicodedata.normalize("NFC", as_pasted(text)).lstrip("\ufeff").strip() + "\n"


def forerunner(scene: Scene[C, R], name: str, text: str) -> str:
    """The file of which a text is a new version: that of its name, or else one whose every entry it has."""
    with at_place(name):
        check_shape(text, scene.game.key)
    kept = scene.shelf(HOMEBREW)
    alike = (each for each, old in kept.items() if tables_in(old).keys() <= tables_in(text).keys())
    return name if name in kept else next(alike, name)


def is_already(kept: str | None, text: str) -> bool:
    """Whether a text is the one that is kept, or that without its foes."""
    return kept is not None and text in (kept, tidied(without_foes(kept)))


def without_foes(text: str) -> str:
    import tomli_w

    if (abilities := abilities_in(text)) == tables_in(text):
        return text
    return tomli_w.dumps(({OPEN: True} if abilities and is_open(text) else {}) | abilities)


def put_in_play(scene: Scene[C, R], changes: Mapping[str, str | None]) -> None:
    """Keep these files, or drop those that are None. Every creature then has what its sheet names of them."""
    before = scene.edition
    try:
        for name, text in changes.items():
            if text is not None:
                with at_place(name):
                    check_shape(text, scene.game.key)
            scene.shelve(HOMEBREW, name, text)
        check(scene, changes)
    except Refusal as fault:
        raise FaultyFiles(fault, changes) from None
    for name, text in changes.items():
        scene.dice.say(_summary(scene, name, text), GM_ONLY)
    _tell_of_losses(scene, before)
    scene.update_each(scene.creatures, lambda creature: scene.game.recompute(scene, creature, creature))


def check(scene: Scene[C, R], new: Collection[str] = ()) -> None:
    """Refuse the campaign's files as a whole, under its house rules, if any is at fault. `new` were just written."""
    if not (files := scene.shelf(HOMEBREW)):
        return
    if sum(map(len, files.values())) > MOST_IN_ALL:
        raise Refusal(f"A campaign's homebrew holds at most {MOST_IN_ALL:,} characters. Remove some first.")
    _check_keys_are_unique(scene.game.library.edition(with_book=scene.edition.with_book), files)
    faults = _faults_of_abilities(scene, new)
    is_playable = not faults
    for file, text in files.items():
        for key, table in tables_in(text).items():
            if table.get("kind") == FOE:
                found = foe_faults(scene, table, with_homebrew=is_playable)
            else:
                found = _faults_on_trial(scene, key, table) if is_playable and is_entry(table) else []
            faults += [f"{file}, [{key}]: {fault}" for fault in found]
    refuse_all(faults)


def _faults_of_abilities(scene: Scene[C, R], new: Collection[str]) -> list[str]:
    edition, library = scene.edition, scene.game.library
    faults = faults_in(edition, library.edition(with_book=edition.with_book), new)
    if not faults or edition.with_book:
        return faults
    with_book = library.edition(tuple(edition.homebrew.items()), with_book=True)
    if faults := faults_in(with_book, library.edition(with_book=True), new):
        return faults
    raise Refusal(
        "That homebrew needs the book's abilities in play. Have the house rule Abilities at book.",
        typed="That is rule abilities book.",
    )


def _check_keys_are_unique(game: Edition[C], files: Mapping[str, str]) -> None:
    """An entry may stand in place of the game's own of that key. Any other likeness would hide one of the two."""
    replaced = {key for text in files.values() for key in abilities_in(text)}
    owners = {(key, each.is_borne): key for key, each in game.content.abilities.items()}
    owners |= {(label, True): owner for label, owner in game.book.effect_owners.items()}
    owners |= {(key, False): owner for key, owner in game.book.owners.items()}
    owners |= {(key, False): key for key in game.book.headings}
    taken = {part: f"The game's own [{owner}]" for part, owner in owners.items() if owner not in replaced}
    for file, text in files.items():
        for key, table in abilities_in(text).items():
            if key in game.content.abilities and is_entry(table):
                raise Refusal(f"{file}, [{key}]: Every creature has an ability of that key. Choose another.")
            for part in dict.fromkeys(_keys_of(key, table)):
                if part in taken:
                    raise Refusal(f"{file}, [{key}]: {taken[part]} has {quoted(part[0])} too. Rename this one.")
                taken[part] = f"{file}, [{key}]"


def _keys_of(key: str, table: TomlTable) -> Iterator[tuple[str, bool]]:
    """Each with whether it is the label of an effect."""
    yield key, table.get("kind") in ("condition", "effect")
    for part_key, _, part in parts_in(key, table):
        yield part_key, part["kind"] in ("condition", "effect")
    if isinstance(pools := table.get("pools"), dict):
        yield from ((pool, False) for pool in pools)


def _faults_on_trial(scene: Scene[C, R], key: str, table: TomlTable) -> list[str]:
    """Show someone who has an entry, so that no sheet can come to be one that cannot be shown."""
    game, edition = scene.game, scene.edition
    trial = Scene(game, State(scene.rules, shelves=scene.shelves), LiveDice())
    try:
        _check_listed(trial, key, table)
        creature = game.create(trial, "It", {}, foe=False, hidden=False)
        trial.put(creature := changed(creature, kit=game.library.kit(edition, (talent(edition, key, {}),))))
        game.sheet(creature, scene.rules)
        options(trial, creature.name)
        for name in edition.book[key].values:
            edition.value_of(f"{key}.{name}", Circumstances(creature), talent(edition, key, {})[1])
    except RecursionError:
        return [CIRCULAR]
    except (ValueError, Refusal) as error:
        return [str(error)]
    return []


def _check_listed(scene: Scene[C, R], key: str, table: TomlTable) -> None:
    """An entry of a kind that the catalog lists, such as a class, has that listing's fields too."""
    for listing in scene.game.listings:
        if listing.kind == table["kind"]:
            if (name := name_in(key, table).lower()) not in listing.entries(scene):
                raise Refusal(f"A {listing.kind} needs {listed(listing.required)}. Give it.")
            listing.find(scene, name)


def _summary(scene: Scene[C, R], name: str, text: str | None) -> str:
    if text is None:
        return f"The homebrew {name} is removed."
    game = scene.game.library.edition(with_book=scene.edition.with_book)
    names = {key: name_in(key, table) for key, table in tables_in(text).items()}
    replacing = [names[key] for key in abilities_in(text) if key in game.book or key in game.content.abilities]
    instead = f" It stands in place of the game's own {listed(replacing, most=20)}." if replacing else ""
    opened = " Players can read its entries, and build with them." if is_open(text) and abilities_in(text) else ""
    return f"The homebrew {name} is in play: {listed(names.values(), most=20)}.{instead}{opened}"


def _tell_of_losses(scene: Scene[C, R], before: Edition[C]) -> None:
    for creature in scene.creatures.values():
        lost = [key for key, _ in scene.game.talents(before, creature) if key not in scene.edition.book]
        if lost:
            names = listed(before.book.headings[key].name for key in lost)
            scene.dice.say(f"{creature.name} keeps the name of {names}, which does nothing now.", GM_ONLY)
