"""A file that is not saved yet: how it begins, what it would come to, and playing it on a copy of the table."""

import random
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.resources import files
from typing import NamedTuple

from msgspec import Struct

from rollkeeper.campaign import more_commands, read_line
from rollkeeper.core.abilities.names import is_entry, name_in
from rollkeeper.core.abilities.own_files import FOE, abilities_in, tables_in
from rollkeeper.core.command import Call
from rollkeeper.core.commands.homebrew import key_for, valid_title
from rollkeeper.core.creature import Creature
from rollkeeper.core.describing.catalogue import Catalogue
from rollkeeper.core.describing.entries import Description, package_of
from rollkeeper.core.errors import Refusal
from rollkeeper.core.facts import read_content
from rollkeeper.core.fields import items, spelled_list
from rollkeeper.core.game import AnyGame
from rollkeeper.core.homebrew import tidied
from rollkeeper.core.options import options, typed
from rollkeeper.core.report import Report
from rollkeeper.core.request import GM, Request
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import AnyState
from rollkeeper.core.words import pick, quoted
from rollkeeper.dice.live import LiveDice
from rollkeeper.table.reply import Reply, reason_of
from rollkeeper.table.table import Table, new_journal
from rollkeeper.text.entry_words import holds_abilities
from rollkeeper.web import work

HERO, DUMMY = "Stand-in", "Dummy"
_STAND_IN_HP = 50


class Draft(Struct, frozen=True):
    file: str
    text: str


class Told(NamedTuple):
    """An entry has its `description`, and a foe its `sheet`."""

    key: str
    name: str
    description: Description | None
    tiers: Sequence[str] = ()
    sheet: Sequence[Report] = ()


class Played(NamedTuple):
    line: str
    reply: Reply | None
    refusal: str = ""


def blanks(game: AnyGame) -> dict[str, str]:
    """The text with which each sort of new file begins. Its entry is called Blank."""
    package = package_of(game)
    found = read_content(package, "blanks") if package and files(package).joinpath("blanks").is_dir() else {}
    return {file.removesuffix(".toml"): text for file, text in found.items()}


def begun(game: AnyGame, sort: str, name: str) -> Draft:
    name, texts = valid_title(name), blanks(game)
    spellings = {"blank_": f"{key_for(name)}_", "[blank": f"[{key_for(name)}", "blank =": f"{key_for(name)} ="}
    spellings |= {'"Blank': f'"{name}', '"blank"': f'"{name.lower()}"'}
    text = texts[pick(sort, texts, "blank", prefix=False)]
    return Draft(name, re.sub("|".join(map(re.escape, spellings)), lambda found: spellings[found[0]], text))


@contextmanager
def scratch_copy(game: AnyGame, state: AnyState, seed: int = 0) -> Iterator[Table]:
    with closing(new_journal(game, state)) as journal:
        yield Table(journal, more_commands, random.Random(seed), game)


def _call(table: Table, command: str, /, **args: object) -> Reply:
    return table.submit(Request(Call(command, args)))


def _scene(table: Table) -> Scene[Creature, Struct]:
    return Scene(table.game, table.state(), LiveDice())


def copied(table: Table, original: str, name: str) -> Draft:
    result = _call(table, "homebrew copy", original=original, **({"name": name} if name else {})).result
    return Draft(result["file"], result["text"])


def write(table: Table, draft: Draft) -> Reply:
    return _call(table, "homebrew write", file=draft.file, text=draft.text)


def told_of(table: Table, draft: Draft, tier: str) -> list[Told]:
    """The draft has been written to this scratch table. A foe is added to it, for its sheet."""
    catalogue, found = Catalogue(_scene(table)), []
    for key, written in tables_in(tidied(draft.text)).items():
        name = name_in(key, written)
        if written.get("kind") == FOE:
            found.append(Told(key, name, None, sheet=_call(table, "show", name=_add_foe(table, name)).reports))
        else:
            tiers = catalogue.tiers_of(key)
            found.append(
                Told(key, name, catalogue.described(key, catalogue.tier_named(tier) if tier in tiers else 0), tiers)
            )
    return found


def _add_foe(table: Table, template: str) -> str:
    name = template if template not in table.state().creatures else f"Trial {template}"[:30]
    added: str = _call(table, "foe", name=name, template=template).result["added"][0]
    return added


def set_up(table: Table, draft: Draft, bearer: str) -> tuple[str, list[str]]:
    """Put the draft in play: add its foes and, unless they are what it is for, give its entries to the bearer.

    It gives who has them, and what was done.
    """
    write(table, draft)
    tables, log = tables_in(tidied(draft.text)), []
    foes = [_add_foe(table, name_in(key, each)) for key, each in tables.items() if each.get("kind") == FOE]
    _add_stand_ins(table)
    bearer = bearer if bearer in table.state().creatures else next(iter(foes), HERO)
    for key, each in tables.items():
        if bearer not in foes and each.get("kind") != FOE and is_entry(each):
            log += _give(table, bearer, key, each["kind"], name_in(key, each))
    return bearer, [*(f"{name} is added." for name in foes), *log]


def _add_stand_ins(table: Table) -> None:
    """One with no class, at the party's level and with the table's best scores; and a foe, if there is none."""
    scene = _scene(table)
    level = max((table.game.sheet(each, scene.rules)["level"] for each in scene.party()), default=1)
    sheets = [table.game.fields_of(scene, each) for each in scene.creatures.values()]
    scores = {
        aptitude: max(found)
        for aptitude in table.game.library.vocabulary.aptitudes
        if (found := [int(each[aptitude]) for each in sheets if each.get(aptitude, "").isdecimal()])
    }
    has_foe = any(each.foe and each.status == "up" for each in scene.creatures.values())
    for name in (HERO,) if has_foe else (HERO, DUMMY):
        if name not in scene.creatures:
            fields = {"level": level, "max_hp": _STAND_IN_HP, **(scores if name == HERO else {})}
            _call(table, "add", name=name, fields=fields, foe=name == DUMMY)


def _give(table: Table, bearer: str, key: str, kind: str, name: str) -> list[str]:
    if (call := giving(table, bearer, key, kind, name)) is None:
        return []
    table.submit(Request(call))
    return [f"{bearer} is given {name}."]


def giving(table: Table, bearer: str, key: str, kind: str, name: str) -> Call | None:
    """By the sheet's field for that kind, if it has one. What a class gives at a later level comes only then."""
    game, scene = table.game, _scene(table)
    edition = scene.edition
    later = (getattr(edition.book[each].facts, "features", ()) for each in game.library.in_force(scene[bearer]).entries)
    if key in game.library.in_force(scene[bearer]).entries or any(key in features for features in later):
        return None
    own = [field for field in game.fields if field.name in (kind, f"{kind}s") and not field.whole]
    field = next(iter(own), None) or next(filter(holds_abilities, game.fields), None)
    if field is None:
        raise Refusal(f"No field of a sheet takes {quoted(name)}, so nobody can be given it.")
    had = items(game.fields_of(scene, scene[bearer]).get(field.name, ""), field.name) if field.list_of else []
    return Call("set", {"names": [bearer], "fields": {field.name: spelled_list([*had, name])}})


def play(table: Table, lines: Sequence[str], progress: work.Progress) -> list[Played]:
    """Commands that are about the campaign's file or its history are left out, since some would write to the disk."""
    played = []
    for line in lines:
        try:
            request = read_line(table, line)
            command = table.commands[request.call.command]
            if command.scope == "table" and command.name not in ("help", "undo", "redo"):
                raise Refusal(f"{command.name} is no part of a trial. Use it at the table.")
            played.append(Played(line, work.submit(table, request, GM, progress)))
        except Refusal as refusal:
            played.append(Played(line, None, reason_of(refusal)))
    return played


def things_to_try(table: Table, draft: Draft, bearer: str) -> dict[str, str]:
    """Lines by their labels: what the draft gives the bearer, even if it is refused now, then attacks and turns."""
    scene, keys = _scene(table), tables_in(tidied(draft.text)).keys()
    if bearer not in scene.creatures:
        return {}
    edition, has_foes = scene.edition, len(abilities_in(tidied(draft.text))) < len(keys)
    found: dict[str, str] = {}
    plain: dict[str, tuple[str, str]] = {}
    rival = next(
        (name for name, each in scene.creatures.items() if each.foe != scene[bearer].foe and each.status == "up"), None
    )
    for name in filter(None, (bearer, rival)):
        for option in options(scene, name):
            attempt = option.attempt
            if attempt.target not in (None, bearer, rival):
                continue
            parts = [edition[key] for key in (attempt.action, *attempt.riders)]
            label = f"{name}: {option.assessment.title}" + (f" ({attempt.pick})" if attempt.pick else "")
            label += f" on {attempt.target}" if attempt.target else ""
            if name == bearer and any((part.entry or part.key) in keys or (part.entry and has_foes) for part in parts):
                found.setdefault(label, typed(scene, attempt))
            elif attempt.action == "attack" and not (attempt.riders or option.objection):
                plain.setdefault(name, (label, typed(scene, attempt)))
    turns = (
        {"Next turn": "next"} if scene.fight else {"Start a fight": "fight start everyone", "A round passes": "next"}
    )
    return found | dict(plain.values()) | turns | {f"{bearer}'s sheet": f'show "{bearer}"'}
