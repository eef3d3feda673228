"""A term of equal dice, such as 4d6r1kh3, and how it is thrown."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from msgspec import Struct

from rollkeeper.dice.notation.limits import MOST_THROWS
from rollkeeper.dice.protocol import DiceError, Draw


class Faces(Struct, frozen=True):
    """Some faces of a die, as sorted inclusive spans that do not touch."""

    spans: tuple[tuple[int, int], ...] = ()

    def __contains__(self, face: int) -> bool:
        return any(low <= face <= high for low, high in self.spans)

    def __len__(self) -> int:
        return sum(high - low + 1 for low, high in self.spans)

    @property
    def lowest(self) -> int:
        return self.spans[0][0]

    @property
    def highest(self) -> int:
        return self.spans[-1][1]

    def joined(self, spans: Iterable[tuple[int, int]]) -> "Faces":
        merged: list[tuple[int, int]] = []
        for low, high in sorted((*self.spans, *spans)):
            if merged and low <= merged[-1][1] + 1:
                merged[-1] = (merged[-1][0], max(high, merged[-1][1]))
            elif low <= high:
                merged.append((low, high))
        return Faces(tuple(merged))

    def others(self, sides: int) -> "Faces":
        edges = ((0, 0), *self.spans, (sides + 1, sides + 1))
        return NO_FACES.joined((edges[i][1] + 1, edges[i + 1][0] - 1) for i in range(len(edges) - 1))

    def without(self, faces: "Faces", sides: int) -> "Faces":
        return self.others(sides).joined(faces.spans).others(sides)

    def written(self, modifier: str, sides: int) -> Iterator[str]:
        for low, high in self.spans:
            if low < high == sides:
                yield f"{modifier}>={low}"
            elif low == 1 < high:
                yield f"{modifier}<={high}"
            else:
                yield from (f"{modifier}{face}" for face in range(low, high + 1))


NO_FACES = Faces()


class Term(Struct, frozen=True):
    """Equal dice. Whatever order they were typed in, modifiers apply in the order of these fields.

    `reroll` is r (once) or rr (until gone). `explode` is ! (one more die), !! (added to the same die), !p (added, less
    1) or !o (added, once). `keep` holds kh, kl, dh and dl with their numbers.
    """

    count: int
    sides: int
    reroll: str = ""
    rerolled: Faces = NO_FACES
    explode: str = ""
    exploding: Faces = NO_FACES
    at_least: int | None = None
    at_most: int | None = None
    keep: tuple[tuple[str, int], ...] = ()
    successes: Faces | None = None
    fudge: bool = False

    @property
    def fixed(self) -> bool:
        """Whether it always takes `count` faces."""
        return not (self.reroll or self.explode)

    @property
    def fair(self) -> bool:
        """Whether each die is thrown once and is worth its face."""
        plain = self.at_least is None and self.at_most is None and self.successes is None
        return plain and not (self.reroll or self.explode or self.fudge)

    @property
    def possible(self) -> Faces:
        """The faces that a die may show once it has been rerolled."""
        return (self.rerolled if self.reroll == "rr" else NO_FACES).others(self.sides)

    @property
    def final(self) -> Faces:
        """The possible faces that do not explode."""
        return self.possible.without(self.exploding, self.sides)

    def weight(self, faces: Faces) -> int:
        """The weight of ending on one of these faces after rerolls."""
        spared = len(faces.without(self.rerolled, self.sides))
        return spared * self.sides + len(faces) * len(self.rerolled) if self.reroll == "r" else spared

    def throws(self) -> Fraction:
        """How many throws one die takes on average."""
        if self.fixed:
            return Fraction(1)
        again = Fraction(len(self.rerolled), self.sides)
        more = Fraction(self.weight(self.exploding), self.weight(self.possible))
        rerolls = 1 / (1 - again) if self.reroll == "rr" else 1 + again
        return rerolls * (1 + more if self.explode == "!o" else 1 / (1 - more))

    def worth(self, face: int) -> int:
        if self.at_least is not None:
            face = max(face, self.at_least)
        if self.at_most is not None:
            face = min(face, self.at_most)
        if self.successes is not None:
            return int(face in self.successes)
        return face - 2 if self.fudge else face

    def kept(self, dice: int) -> range:
        """Which of this many dice count, lowest first."""
        places = range(dice)
        for kind, number in self.keep:
            cut = number if kind in ("kl", "dl") else max(len(places) - number, 0)
            places = places[cut:] if kind in ("kh", "dl") else places[:cut]
        return places

    def __str__(self) -> str:
        words = [f"{self.count}d{'F' if self.fudge else self.sides}"]
        words += self.rerolled.written("ro" if self.reroll == "r" else "rr", self.sides)
        usual = self.exploding.spans == ((self.sides, self.sides),)
        words += [self.explode] if usual else self.exploding.written(self.explode, self.sides)
        words += [f"{name}{n}" for name, n in (("min", self.at_least), ("max", self.at_most)) if n is not None]
        words += [f"{kind}{number}" for kind, number in self.keep]
        if self.successes is not None:
            words += self.successes.written("cs", self.sides)
        return "".join(words)


class Die(Struct):
    """A die as it fell: each of its `throws` lists the faces rerolled and then the one that stood."""

    throws: list[list[int]]
    worth: int = 0
    kept: bool = True


def throw(term: Term, draw: Draw) -> list[Die]:
    """All the term's dice at once, then each wave of rerolls and of explosions, left to right."""
    thrown = 0

    def counted(count: int) -> list[int]:
        nonlocal thrown
        thrown += count
        if thrown > MOST_THROWS:
            raise DiceError(f"{term} took more than {MOST_THROWS:,} throws. Reroll or explode fewer faces.")
        return list(draw(count, term.sides))

    chains = live = [Die([]) for _ in range(term.count)]
    while live:
        again = wave = [[face] for face in counted(len(live))]
        while again := [faces for faces in again if faces[-1] in term.rerolled]:
            for faces, face in zip(again, counted(len(again)), strict=True):
                faces.append(face)
            if term.reroll == "r":
                break
        for die, faces in zip(live, wave, strict=True):
            die.throws.append(faces)
        live = [die for die in live if explodes(term, die, len(die.throws) - 1)]
    dice = [Die([faces]) for die in chains for faces in die.throws] if term.explode == "!" else chains
    for die in dice:
        penalty = len(die.throws) - 1 if term.explode == "!p" else 0
        die.worth = term.worth(sum(faces[-1] for faces in die.throws) - penalty)
    if term.keep:
        places = term.kept(len(dice))
        for place, die in enumerate(sorted(dice, key=lambda die: die.worth)):
            die.kept = place in places
    return dice


def explodes(term: Term, die: Die, index: int) -> bool:
    return die.throws[index][-1] in term.exploding and not (index and term.explode == "!o")


def score(term: Term, draw: Draw) -> int:
    """What the term comes to."""
    if not (term.fair and term.count):
        return sum(die.worth for die in throw(term, draw) if die.kept)
    faces = draw(term.count, term.sides)
    if not term.keep:
        return sum(faces)
    places = term.kept(term.count)
    return sum(sorted(faces)[places.start : places.stop])
