"""Reads a term of dice with its modifiers, and refuses one that can never be rolled."""

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.dice.notation.limits import MOST_MODIFIERS, MOST_SIDES, MOST_THROWS_A_DIE
from rollkeeper.dice.notation.spelling import Cursor, Pattern, integer, quote
from rollkeeper.dice.notation.terms import NO_FACES, Faces, Term
from rollkeeper.dice.protocol import DiceError

_DICE = Pattern(r" ?(?:(\d+) ?)?d(?: ?(\d+|%)|(f)(?![a-z]))")
_TEST = r"(?: ?(?:[<>]=?|==?))? ?\d+"
_KEEP = r"(?:k[hl]?|[dp][hl])(?: ?\d+)?|(?<! )[dp]\d+"
_CLAMP = r"(?:min?|max?) ?\d+"
_FACES = rf"(?:r[ro]?|![!po]?|e|xo)(?:{_TEST})?|x(?= ?[<>=]){_TEST}|cs{_TEST}"
# Letters may not run from one modifier into the next, or the typo 4d6kk3 would be read as 4d6k1k3.
_ONE = rf"(?:(?>{_KEEP}|{_CLAMP}|{_FACES})(?!(?<=[a-z])[a-wyz]))"
# A word is a modifier only if all of it is, which tells "4d6 k3" from "1d6 ki".
_WORD = Pattern(rf"(?! (?:[ekr]|xo)(?![a-z\d])(?!{_TEST})) ?{_ONE}+(?=x ?(?:[\d(]|d\d)|(?![a-z'])[\x00-\x7f]|$)")
_LETTER = Pattern(r" ?[a-z!]")
"""Every modifier starts so. Plain dice are read without `_WORD`, which is slow to compile."""
_MODIFIER = Pattern(rf" ?({_ONE})")
_PIECES = Pattern(r"([a-z!]+) ?([<>=]*) ?(\d*)")

_NAMES = {"k": "kh", "d": "dl", "p": "dl", "pl": "dl", "ph": "dh", "mi": "min", "ma": "max", "ro": "r"}
_NAMES |= {"e": "!", "x": "!", "xo": "!o"}


class Modifier(Struct, frozen=True):
    """As it was typed, in lower case."""

    typed: str
    sign: str
    digits: str

    @property
    def name(self) -> str:
        """The one spelling of its kind that a `Term` knows."""
        return _NAMES.get(self.typed, self.typed)

    @property
    def text(self) -> str:
        """A spelling that is still a modifier after a space."""
        return f"{'ro' if self.name == 'r' else self.name}{self.sign}{self.digits}"


def typed_modifiers(text: str) -> list[Modifier]:
    """Those in the text that `read_term` took after a die's sides."""
    return [Modifier(*_PIECES.regex.findall(found[1].lower())[0]) for found in _MODIFIER.regex.finditer(text)]


def read_term(cursor: Cursor) -> Term | None:
    start = cursor.at
    if not (found := cursor.take(_DICE)):
        return None
    count, sides, fudge = found.groups()
    sides = 3 if fudge else 100 if sides in ("%", "00") else integer(sides)
    if not 1 <= sides <= MOST_SIDES:
        raise DiceError(f"{quote(found[0])} cannot be rolled. Give a die from 1 to {MOST_SIDES:,} sides.")
    term, modifiers = Term(integer(count or "1"), sides, fudge=bool(fudge)), 0
    while cursor.peek(_LETTER) and (word := cursor.peek(_WORD)):
        while cursor.at < word.end() and (modifier := cursor.take(_MODIFIER)):
            if (modifiers := modifiers + 1) > MOST_MODIFIERS:
                raise DiceError(f"{quote(found[0])} has too many modifiers. Use at most {MOST_MODIFIERS}.")
            term = _modified(term, modifier[1].lower())
    if modifiers:
        _check(term, quote(cursor.read[start:]))
    return term


def _modified(term: Term, modifier: str) -> Term:
    typed, sign, digits = _PIECES.regex.findall(modifier)[0]
    name = _NAMES.get(typed, typed)
    number = integer(digits) if digits else term.sides if name[0] == "!" else 1
    if name in ("kh", "kl", "dh", "dl"):
        if typed == "d" and number >= term.count:
            remedy = f"To add a die, write {term} + 1d{number}"
            raise DiceError(f"{quote(modifier)} after {term} would drop every die. {remedy}.")
        return replace(term, keep=(*term.keep, (name, number)))
    if name == "min":
        return replace(term, at_least=max(number, term.at_least or 0))
    if name == "max":
        return replace(term, at_most=number if term.at_most is None else min(number, term.at_most))
    faces = _faces(sign, number, term.sides)
    if not faces:
        remedy = f"Name a face from 1 to {term.sides}; < and > are strict, so use <= or >= to include the number"
        raise DiceError(f"{quote(modifier)} matches no face of a d{term.sides}. {remedy}.")
    if name == "cs":
        return replace(term, successes=faces.joined((term.successes or NO_FACES).spans))
    if (term.explode if name[0] == "!" else term.reroll) not in ("", name):
        raise DiceError(f"{term} cannot also take {quote(modifier)}. Use one kind of reroll and one of explosion.")
    if name[0] == "!":
        return replace(term, explode=name, exploding=faces.joined(term.exploding.spans))
    return replace(term, reroll=name, rerolled=faces.joined(term.rerolled.spans))


def _faces(sign: str, number: int, sides: int) -> Faces:
    spans = {"<": (1, number - 1), "<=": (1, number), ">": (number + 1, sides), ">=": (number, sides)}
    low, high = spans.get(sign, (number, number))
    return NO_FACES.joined([(max(low, 1), min(high, sides))])


def _check(term: Term, typed: str) -> None:
    clamped = term.at_least is not None or term.at_most is not None
    if term.fudge:
        raise DiceError(f"{typed}: Fudge dice take no modifiers. Write {term.count}dF.")
    if not term.possible:
        raise DiceError(f"{typed} rerolls every face, so it would never end. Leave a face out, or reroll once with ro.")
    if not term.final and term.explode != "!o":
        raise DiceError(f"{typed} explodes on every face, so it would never end. Leave a face that does not explode.")
    if term.explode and term.final == term.possible:
        raise DiceError(f"{typed} rerolls every face that would explode. Leave out the reroll or the explosion.")
    if term.throws() > MOST_THROWS_A_DIE:
        raise DiceError(f"{typed} takes over {MOST_THROWS_A_DIE} throws a die. Reroll or explode fewer faces.")
    if term.at_most is not None and term.at_most < max(term.at_least or 1, 1):
        raise DiceError(f"{typed} has a maximum below its minimum. Raise the maximum.")
    if term.successes is not None and (term.explode or term.keep or clamped):
        raise DiceError(f"{typed}: cs combines only with rerolls. Leave out the other modifiers.")
    if (clamped and term.explode not in ("", "!")) or (term.keep and term.explode in ("!p", "!o")):
        raise DiceError(f"{typed}: {term.explode} does not combine with those modifiers. Explode with ! instead.")
    if term.explode == "!" and len(term.keep) > 1:
        raise DiceError(f"{typed} keeps or drops twice among exploding dice. Do so once, or explode with !! instead.")
    if term.explode == "!p" and 1 in term.exploding:
        raise DiceError(f"{typed} explodes on a 1, which would add nothing. Explode on higher faces.")
    if _keeps_no_die(term):
        raise DiceError(f"{typed} keeps no die, so it would always be 0. Keep more dice, or drop fewer.")


def _keeps_no_die(term: Term) -> bool:
    """Whether its keeps and drops discard every die, however the dice fall."""
    if term.explode == "!":
        # Explosions can add more dice than any drop takes away.
        return any(kind in ("kh", "kl") and number == 0 for kind, number in term.keep)
    return term.count > 0 and not term.kept(term.count)
