"""Several kinds of foe from one short line, such as "6 Bandit 20, hidden Sniper 12"."""

import re
from collections.abc import Collection
from typing import Annotated, NamedTuple

from rollkeeper.core.command import Arg, Result, command
from rollkeeper.core.commands import catalog, roster, staging
from rollkeeper.core.creature import C
from rollkeeper.core.errors import UsageError
from rollkeeper.core.names import valid_name
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.core.words import fold, listed, quoted, whole_number
from rollkeeper.dice.notation import Total, parse
from rollkeeper.dice.protocol import GM_ONLY, Purpose

MOST_KINDS = 20
_SIDES = {"ally": "ally", "allies": "ally", "bystander": "bystander", "bystanders": "bystander"}
_AMOUNT = r"\d*[dD]\d+(?:[+-]\d+)?|\d+"


class _Group(NamedTuple):
    """One part of the line. `like` is the template, or the foe on the table, that they are made from."""

    name: str
    how_many: str | None
    hp: str | None
    like: str | None
    hidden: bool
    side: str = ""


@command("muster", "muster 6 Bandit 20, hidden Sniper 12", catalog.TOPIC, forcible=True)
def muster(
    scene: Scene[C, R],
    foes: Annotated[str, Arg("For each kind: how many, a name, and HP or a template. Numbers may be dice.", rest=True)],
) -> Result:
    """Add several kinds of foe as one entry. The hidden are numbered last, so that no gap gives them away.

    A name that is a template's, or a foe's on the table, gives more of that kind, with any HP in place of its own.
    A kind that ends with the word ally or bystander, as in Guard 20 ally, is no foe.
    """
    parts = [part for part in re.split("[,;]", foes) if part.strip()]
    if not 0 < len(parts) <= MOST_KINDS:
        raise UsageError(f"Give from 1 to {MOST_KINDS} kinds of foe, as in: 6 Bandit 20, hidden Sniper 12")
    templates, models = staging.templates(scene), staging.models(scene.creatures)
    groups = [_read(part, templates, models) for part in parts]
    counted = [(group, _how_many(scene, group)) for group in groups]
    added = []
    for group, count in sorted(counted, key=lambda each: each[0].hidden):
        if count != 0:
            added += _add(scene, group, count)
            scene.dice.say(_origin(group, templates, models[group.like].name if group.like in models else ""), GM_ONLY)
    return {"added": added}


def _how_many(scene: Scene[C, R], group: _Group) -> int | None:
    """None is one, who need have no number. Dice may come to nobody."""
    if group.how_many is None:
        return None
    count = group.how_many
    if not count.isdecimal():
        purpose = Purpose("count", f"number of {valid_name(group.name)}")
        if (rolled := scene.dice.read(Total(parse(count), scene.game.rounds_up), None, purpose, against=GM_ONLY)) < 1:
            return 0
        count = str(rolled)
    return whole_number(count, "The number of foes", 1, roster.MOST_CREATURES)


def _add(scene: Scene[C, R], group: _Group, count: int | None) -> list[str]:
    """One more of a foe's name gets a number, unless it has one."""
    is_taken = any(each.foe and fold(each.name) == fold(group.name) for each in scene.creatures.values())
    is_kind = is_taken and staging.stem(group.name) == group.name
    count = count or (1 if is_kind else roster.next_of_its_kind(scene, group.name))
    fields = {key: text for key, text in (("max_hp", group.hp), ("side", group.side)) if text}
    if group.like:
        return staging.recruit(scene, dict(scene.creatures), group.name, group.like, fields, count, hidden=group.hidden)
    args = {"name": group.name, "fields": fields, "count": count, "foe": True, "hidden": group.hidden}
    return list(roster.add.invoke(scene, args)["added"])


def _origin(group: _Group, templates: Collection[str], model: str) -> str:
    if group.like is None:
        return f"{group.name} is no template, so it has HP and nothing else: it is unarmed, and of level 1."
    source = f"the template {group.like}" if group.like in templates else f"the sheet of {model}"
    return f"{group.name} is made from {source}{f', but with {group.hp} HP' if group.hp else ''}."


def _read(part: str, templates: Collection[str], models: Collection[str]) -> _Group:
    """
    >>> _read("6 Bandits 20hp", [], ["Bandit"])
    _Group(name='Bandits', how_many='6', hp='20', like='Bandit', hidden=False, side='')
    >>> _read("a hidden Sniper elite", ["elite"], [])
    _Group(name='Sniper', how_many=None, hp=None, like='elite', hidden=True, side='')
    """
    words = re.sub(r"(?i)(?<=\d) ?hp\b", "", " ".join(part.split())).split()
    side = words.pop().partition("=")[2] if words[1:] and fold(words[-1]).startswith("side=") else ""
    count = re.fullmatch(rf"({_AMOUNT})[x×]?", words[0])
    hidden = "hidden" in map(fold, words)
    article = words[0] in ("a", "an")
    words = [word for word in words[bool(count or article) :] if fold(word) != "hidden"]
    # Anywhere else the word is part of a name, as in "innocent bystander 5".
    if words[1:] and fold(words[-1]) in _SIDES and _named(" ".join(words), (*models, *templates)) is None:
        side = _SIDES[fold(words.pop())]
    hp = words.pop() if words[1:] and re.fullmatch(_AMOUNT, words[-1]) else None
    name = " ".join(words)
    like = _named(name, (*models, *templates))
    for at in range(1, len(words)):
        own, template = " ".join(words[:at]), " ".join(words[at:])
        # Before HP, only the capitals tell a name and a template, as in Bandit elite 20, from Goblin Boss 20.
        is_apart = hp is None or (template.islower() and not own.islower())
        if like is None and is_apart and (like := _named(template, templates)):
            name = own
    if like is None and hp is None:
        known = f", or a template: {listed(sorted(templates), 'or')}" if templates else ""
        sides = "If it is no foe, end with ally or bystander."
        raise UsageError(f"{quoted(part.strip())} needs a name and then its HP, as in Bandit 20{known}. {sides}")
    return _Group(name, count[1] if count else None, hp, like, hidden, side)


def _named(word: str, kinds: Collection[str]) -> str | None:
    """The kind of that name, which may be given in the plural. Of two alike, the later counts."""
    by_key = {fold(kind): kind for kind in kinds}
    return by_key.get(fold(word)) or by_key.get(fold(word).removesuffix("s"))
