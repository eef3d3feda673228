"""The two characters that stand for each thing on a map. Colour only repeats what they say."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, product, repeat
from string import ascii_lowercase, digits
from typing import NamedTuple

from rollkeeper.core.board.chart import Area, Sketch
from rollkeeper.core.board.hexes import Hex
from rollkeeper.core.board.spelling import read_hexes
from rollkeeper.core.words import fold

DEAD = "++"
_COUNT = digits[1:] + ascii_lowercase
_PAINTS = {"purple": "magenta"}
_COLOUR_MARKS = {"brown": "n", "grey": "e"}
"""Their first letters are blue's and green's."""


class Layer(NamedTuple):
    """Hexes that have one `mark`. The key says its `meaning`. A `solid` one fills both halves of a hex."""

    mark: str
    style: str
    hexes: frozenset[Hex]
    meaning: str = ""
    solid: bool = False


def token_marks(sketch: Sketch) -> dict[str, str]:
    """By name. The party's begin with a capital, and no foe's does."""
    marks: dict[str, str] = {}
    used: set[str] = set()
    wishes = {token.name: _wishes(token.name, foe=token.name in sketch.foes) for token in sketch.chart.tokens}
    living = [name for name in wishes if name not in sketch.dead]
    # Everyone has a try at their best mark before anyone takes a second best.
    for tries in (1, None):
        for name in living:
            for count, mark in enumerate(() if name in marks else wishes[name], 1):
                if mark not in used:
                    marks[name] = mark
                    used.add(mark)
                if name in marks or count == tries:
                    break
    return {name: marks.get(name, DEAD) for name in wishes}


def _wishes(name: str, *, foe: bool) -> Iterator[str]:
    """
    >>> [next(_wishes(name, foe=True)) for name in ("Ogre", "Orc 3", "Orc 12", "R2", "Žár", "鬼")]
    ['og', 'o3', '12', 'r2', 'za', 'f1']
    """
    letters, number = re.findall("[a-z]", fold(name)), re.findall(r"(?<![0-9])[0-9]{1,2}$", name)
    first = letters[0] if letters else "f" if foe else "p"
    own = [first + each if len(each) == 1 else each for each in number if foe or len(each) == 1]
    others = (first + each for each in chain(letters[1:], () if number else _COUNT, ascii_lowercase))
    for mark in chain(own, others, map("".join, product(ascii_lowercase, _COUNT))):
        yield mark if foe else mark.capitalize()


def layers_of(sketch: Sketch, marks: dict[str, str], shown: frozenset[Hex]) -> list[Layer]:
    """What lies in the hexes that are `shown`, the topmost first."""
    chart, ground = sketch.chart, sketch.chart.map
    assert ground is not None

    def hexes(text: str | None) -> frozenset[Hex]:
        return read_hexes(text or "", ground.columns, ground.rows) & shown

    def numbered(sign: str, style: str, things: Sequence[tuple[str, str]]) -> list[Layer]:
        seen = [(at, meaning) for text, meaning in things if (at := hexes(text))]
        counts = chain(_COUNT, repeat(sign))
        return [Layer(sign + count, style, *each) for each, count in zip(seen, counts, strict=False)]

    tokens = [
        Layer(marks[token.name], _style_of(sketch, token.name), hexes(token.covers or token.hex))
        for token in sorted(chart.tokens, key=lambda token: (token.name in sketch.dead, bool(token.covers)))
    ]
    colours = [
        Layer(f".{_COLOUR_MARKS.get(colour, colour[0])}", _PAINTS.get(colour, colour), hexes(text), colour)
        for colour, text in ground.colours.items()
    ]
    layers = [
        *tokens,
        *numbered("*", "bold", [(hex, f"{text} ({hex})") for hex, text in ground.labels.items()]),
        *numbered("%", "bold magenta", [(zone.hexes, _about(zone)) for zone in chart.zones]),
        Layer("##", "bold", hexes(ground.walls), "wall", solid=True),
        Layer("~~", "yellow", hexes(ground.difficult), "difficult ground"),
        *colours,
        Layer("::", "blue", hexes(ground.fog), "fog", solid=True),
    ]
    return [layer for layer in layers if layer.hexes]


def _about(zone: Area) -> str:
    facts = {"secret": zone.secret, "difficult ground": zone.difficult, "blocks sight": zone.opaque}
    notes = [*([f"{zone.owner}'s"] if zone.owner else []), *(fact for fact, is_so in facts.items() if is_so)]
    return f"{zone.name} ({', '.join(notes)})" if notes else zone.name


def _style_of(sketch: Sketch, name: str) -> str:
    if name in sketch.dead:
        return "dim"
    return f"bold {'red' if name in sketch.foes else 'cyan'}{' reverse' if name in sketch.acting else ''}"
