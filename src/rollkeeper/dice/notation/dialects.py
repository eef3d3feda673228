"""Spellings that mean something else in a well-known dice roller. They are read our way, and remarked on."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from rollkeeper.dice.notation.modifiers import Modifier, read_term, typed_modifiers
from rollkeeper.dice.notation.parser import HIDDEN_ROLL, parse
from rollkeeper.dice.notation.spelling import Cursor, Pattern, quote, tidy
from rollkeeper.dice.notation.terms import Term
from rollkeeper.dice.protocol import DiceError

_DICE = Pattern(r"(?<![a-z\d])(?:\d+ ?)?d ?(?:\d+|%)")
_TIMES = Pattern(r"x(\d{1,7})(?![\d.d])")
_WORDS = Pattern(r" (?![x\d])[^\s+*/()\[\]{}-]")
_ENDLESS = Pattern(r" ie\b")
_WHISPER = Pattern(rf" ?([/!](?:{HIDDEN_ROLL}))\b")
_ANY_WHISPER = Pattern(rf" ?([`\[ ]*)[/!](?:{HIDDEN_ROLL})(?: |(?=\d|d\d|\())")
_SIGNED = Pattern(r" ?([+-])d(20|%) ?$")

_STEPS = {"r": "rerolls", "!": "explodes", "m": "applies minimum and maximum", "k": "keeps", "d": "drops"}
_ORDER = {"r": 0, "!": 1, "m": 2, "k": 3, "d": 3}


class _Meaning(NamedTuple):
    """What another tool `does` with a modifier, and our `spelling` of that."""

    does: str
    spelling: str


_Dialect: TypeAlias = Callable[[Modifier, Term], _Meaning | None]


def without_whisper(text: str) -> str | None:
    """Dice without the prefix by which other tools hide a roll, or None if they have none.

    >>> without_whisper("/GMroll 1d20 # Spot"), without_whisper("[[/br 2d6]]"), without_whisper("/r 1d20")
    ('1d20 # Spot', '[[2d6]]', None)
    """
    with suppress(DiceError):
        if found := _ANY_WHISPER.regex.match(tidy(text)):
            return found[1] + found.string[found.end() :]
    return None


def other_meanings(text: str) -> list[str]:
    """A remark for each such spelling in any text. Dice that cannot be read get none.

    >>> other_meanings("5d10x10 + 2d6")
    ['"5d10x10" is read as 5d10 * 10. Foundry explodes on 10: for that, write 5d10!.']
    """
    remarks: list[str] = []
    with suppress(DiceError):
        cursor = Cursor(tidy(text.partition("#")[0]))
        remarks += _of_the_whole(cursor)
        while found := _DICE.regex.search(cursor.text, cursor.at):
            cursor.at = found.start()
            if (term := read_term(cursor)) is None:
                break
            remarks += _of_a_term(term, found[0], cursor.text[found.end() : cursor.at], cursor)
    return list(dict.fromkeys(remarks))


def _of_the_whole(cursor: Cursor) -> Iterator[str]:
    if found := cursor.peek(_WHISPER):
        yield f"{quote(found[1])} is ignored. Roll20 and Foundry hide such a roll: for that, make it a secret roll."
    if found := cursor.peek(_SIGNED):
        sides = 100 if found[2] == "%" else 20
        edge = "advantage" if found[1] == "+" else "disadvantage"
        # With percentile dice a low roll is the better one, and only the tens are rolled twice.
        keep = "kh1" if (found[1] == "+") == (sides == 20) else "kl1"
        other = f"2d20{keep}" if sides == 20 else f"(2d10{keep} - 1) * 10 + 1d10"
        yield _remark(found[0], parse(found[0]).text, "Dice Maiden", f"rolls with {edge}", other)


def _of_a_term(term: Term, dice: str, typed: str, after: Cursor) -> Iterator[str]:
    modifiers, whole = typed_modifiers(typed), dice + typed
    for tool, dialect in (("Roll20", _roll20), ("Dice Maiden", _dice_maiden)):
        meanings = [dialect(modifier, term) for modifier in modifiers]
        if does := dict.fromkeys(meaning.does for meaning in meanings if meaning):
            theirs = (new.spelling if new else old.text for old, new in zip(modifiers, meanings, strict=True))
            if (other := _echo(dice + " ".join(theirs))) != str(term):
                ours = f"{term}, which counts successes" if term.successes else str(term)
                yield _remark(whole, ours, tool, ", and ".join(does), other)
    for modifier in modifiers:
        if modifier.typed == "p":
            yield _remark(whole, str(term), "Avrae", f"drops every die that shows {modifier.digits}", None)
    if typed.endswith(" !") and after.peek(_WORDS):
        written = f"{_echo(whole[:-2])} # {after.rest.strip()[:40]}"
        yield _remark(whole, f"{term}, which explodes", "Dice Maiden", "starts a comment with !", written)
    else:
        yield from _out_of_order(term, dice, modifiers, whole)
    if term.explode:
        return
    if after.peek(_ENDLESS):
        other = _echo(f"{whole}!")
        yield _remark(f"{whole} ie", f'{term} with the comment "ie"', "Dice Maiden", "explodes the dice", other)
    if (found := after.peek(_TIMES)) and (other := _echo(f"{whole}!{found[1]}")):
        number = int(found[1])
        yield _remark(whole + found[0], f"{term} * {number}", "Foundry", f"explodes on {number}", other)


def _roll20(modifier: Modifier, term: Term) -> _Meaning | None:
    if modifier.sign in ("<=", ">=") or modifier.typed not in ("cs", "r", "ro", "!", "!!", "!p"):
        return None
    if modifier.typed == "cs":
        return _Meaning("only marks criticals with cs, and adds up the dice", "")
    name, sign, does = modifier.typed, modifier.sign, []
    if name == "r":
        name, does = "rr", ["rerolls until the face is gone"]
    if sign in ("<", ">"):
        sign, does = f"{sign}=", [*does, f"reads {sign}{modifier.digits} as {sign}={modifier.digits}"]
    return _Meaning(", and ".join(does), f"{name}{sign}{modifier.digits}") if does else None


def _dice_maiden(modifier: Modifier, term: Term) -> _Meaning | None:
    if modifier.sign:
        return None
    if modifier.typed == "r" and int(modifier.digits or 1) > 1:
        return _Meaning(f"rerolls {modifier.digits} or less", f"ro<={modifier.digits}")
    if modifier.typed == "e":
        lowest = int(modifier.digits or term.sides)
        return _Meaning(
            "explodes only once" + (f", on {lowest} or more" if lowest < term.sides else ""), f"!o>={lowest}"
        )
    return None


def _out_of_order(term: Term, dice: str, modifiers: list[Modifier], whole: str) -> Iterator[str]:
    """Avrae and Foundry apply modifiers from left to right. A minimum or a maximum gives the same in any order."""
    steps = [(at, each.name[0]) for at, each in enumerate(modifiers) if each.name[0] in _ORDER]
    for (_, earlier), (at, later) in pairwise(steps):
        if _ORDER[later] < min(_ORDER[earlier], _ORDER["m"]):
            first = _echo(dice + " ".join(each.text for each in modifiers[:at]))
            if later == "!":
                die = _echo(f"1d{term.sides}" + " ".join(each.text for each in modifiers if each.name[0] == "!"))
                then = f"add {die} for each of those dice that explodes"
            else:
                then = "reroll those dice one by one"
            yield (
                f"{quote(whole)} is read as {term}, which {_STEPS[later]} before it {_STEPS[earlier]}. "
                f"Avrae and Foundry go from left to right: for that, roll {first}, and then {then}."
            )
            return


def _echo(dice: str) -> str | None:
    try:
        return parse(dice).text
    except DiceError:
        return None


def _remark(typed: str, read_as: str, tool: str, does: str, spelling: str | None) -> str:
    remedy = f": for that, write {spelling}" if spelling else ", which cannot be written here"
    return f"{quote(typed)} is read as {read_as}. {tool} {does}{remedy}."
