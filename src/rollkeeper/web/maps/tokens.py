"""A creature's token, with no more in it than its beholder may know."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rollkeeper.core.board.atlas import FOOTPRINTS, PLAIN_TOKEN, Token
from rollkeeper.core.board.hexes import DIRECTIONS, Hex, name_of
from rollkeeper.core.board.spelling import spelled
from rollkeeper.core.creature import Creature, health_word
from rollkeeper.core.game import AnyGame
from rollkeeper.core.sides import Side, side_of
from rollkeeper.table.views import Seen
from rollkeeper.web.drawing import part
from rollkeeper.web.maps.outlines import middle_of, outline
from rollkeeper.web.pictures import token_url

_STEPS = {"unhurt": 1, "hurt": 0.75, "bloodied": 0.35}
"""How much of a foe's ring the players see filled, by the word for its health."""
_SCALES = {1: 0.021, 3: 0.034, 7: 0.058, 19: 0.098}
"""By the hexes that it fills, what brings a token to its size in map units."""
_BELOW = DIRECTIONS[2:5]
LONGEST_NAME = 11
LONGEST_BADGE = 7


class Figure(NamedTuple):
    """What a token shows of a creature. Without `hp`, its `health` is known only as a word."""

    name: str
    foe: bool
    side: Side
    health: str
    conditions: Sequence[str]
    hp: tuple[int, int] | None
    hidden: bool = False

    @staticmethod
    def of(game: AnyGame, creature: Creature) -> "Figure":
        health = health_word(creature) if creature.status == "up" else creature.status
        hp, conditions = (creature.hp, creature.max_hp), game.conditions(creature)
        return Figure(creature.name, creature.foe, side_of(creature), health, conditions, hp, creature.hidden)

    @staticmethod
    def seen(seen: Seen) -> "Figure":
        hp = None if seen.hp is None or seen.max_hp is None else (seen.hp, seen.max_hp)
        return Figure(seen.name, seen.foe, seen.side, seen.health, seen.conditions, hp)

    @property
    def is_up(self) -> bool:
        return self.health in _STEPS

    @property
    def share(self) -> float:
        return max(0, min(1, self.hp[0] / self.hp[1])) if self.hp else _STEPS.get(self.health, 0)

    @property
    def about(self) -> str:
        health = [f"{self.hp[0]}/{self.hp[1]} HP"] if self.hp else []
        if not (self.hp and self.is_up):
            health.append(self.health)
        marks = [word for word, is_so in ((self.side, self.side != "party"), ("hidden", self.hidden)) if is_so]
        return ", ".join([self.name, *marks, *health, *(self.conditions if self.health != "dead" else ())])


def initials(name: str) -> tuple[str, str]:
    """Its letters and its number. They are drawn apart, since B2 would read as a hex.

    >>> initials("Kara"), initials("Bandit 12"), initials("old Tom 🐸"), initials("🐸")
    (('Ka', ''), ('Ba', '12'), ('OT', ''), ('🐸', ''))
    """
    words = [letters for word in name.split() if (letters := "".join(filter(str.isalnum, word)))] or [name]
    number = words.pop() if words[1:] and re.fullmatch(r"\d{1,3}", words[-1]) else ""
    return (words[0][0] + words[-1][0]).upper() if words[1:] else words[0][:2].capitalize(), number


def badge(condition: str) -> str:
    """
    >>> badge("prone"), badge("ash storm"), badge("frightened")
    ('Prone', 'Ash', 'Fright.')
    """
    word = condition.partition(" ")[0].capitalize()
    return word if len(word) <= LONGEST_BADGE else f"{word[: LONGEST_BADGE - 1]}."


def crowded(places: Mapping[str, Hex], tokens: Mapping[str, Token]) -> set[str]:
    """Those whose name, which is written under the token, would lie on another token."""
    standing = {
        place + step: name for name, place in places.items() for step in FOOTPRINTS[tokens.get(name, PLAIN_TOKEN).hexes]
    }
    return {name for hex, name in standing.items() for step in _BELOW if standing.get(hex + step, name) != name}


def shortened(name: str) -> str:
    """The end stays, since it is what tells one of a kind from the next.

    >>> shortened("Goblin Archer 12")
    'Goblin A…12'
    """
    if len(name) <= LONGEST_NAME:
        return name
    number = "".join(re.findall(r"\d{1,3}$", name))
    return f"{name[: LONGEST_NAME - 1 - len(number)].rstrip()}…{number}"


def drawn(figure: Figure, place: Hex, token: Token, *, is_acting: bool, is_crowded: bool) -> str:
    hexes = {place + step for step in FOOTPRINTS[token.hexes]}
    looks = {
        "hex": name_of(place),
        "footprint": spelled(hexes) if token.hexes > 1 else "",
        "base": outline(hexes) if token.hexes > 1 else "",
        "transform": f"translate({middle_of(hexes)}) scale({_SCALES[token.hexes]})",
        "initials": initials(figure.name),
        "name": "" if is_crowded or figure.health == "dead" else shortened(figure.name),
        "badge": badge(figure.conditions[0]) if figure.conditions and figure.health != "dead" else "",
        "picture": token_url(token),
    }
    return part("map", "token", figure, looks, is_acting)
