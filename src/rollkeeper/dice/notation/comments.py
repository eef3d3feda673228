"""Trailing words are a comment, unless they look like dice or arithmetic that would silently be lost."""

import re

from rollkeeper.dice.notation.spelling import Cursor, Pattern, plain, quote
from rollkeeper.dice.protocol import DiceError

_LETTER = r"[^\W\d_]"
_WORD = rf"{_LETTER}+(?:[-'’]{_LETTER}+)*"
_TARGET = Pattern(r"\b(?:dc|ac|vs\.?|versus) ?\d+\b")
_SIGN = rf"[+*=<>^%|\\\[\]{{}}]|(?<!{_LETTER})[-/]|[-/](?!{_LETTER})"
_DICE = Pattern(r"(?<![a-z])d ?(?:\d|%)|\bdf\b")
_COMPARISON = Pattern(r" ?(?:[<>]|!?=)")

_ARITHMETIC = "Write arithmetic with + - * and /"
_REMEDIES = {
    word: remedy
    for words, remedy in (
        ("plus minus times x multiplied divided add subtract half halved double doubled twice squared", _ARITHMETIC),
        ("adv advantage", "For the higher of two dice write 2d20kh1, and for the lower 2d20kl1"),
        ("dis disadv disadvantage", "For the lower of two dice write 2d20kl1, and for the higher 2d20kh1"),
        ("keep drop highest lowest k kh kl dh dl", "Keep or drop straight after the dice, as in 4d6kh3 or 4d6dl1"),
        ("reroll rerolling r ro rr", "Reroll straight after the dice, as in 2d6ro1 or 2d6rr1"),
        ("explode explodes exploding e xo", "Explode straight after the dice, as in 1d6!"),
        ("d", "Give the sides, as in 2d6"),
    )
    for word in words.split()
}
_FOREIGN = Pattern(r" ?(ie|ir|t|f|cf|ra|s[ad]?)(?![a-z'])")
_WITH_NUMBER = Pattern(r" (?:[a-z]+[<>]?=?\d|ie [+-])")
_OURS = {
    "ie": "Explode with !, as in 3d6! or 3d6!>=5",
    "ir": "Reroll until a face is gone with rr, as in 4d6rr<=2",
    "t": "Count successes with cs, as in 6d10cs>=7",
    "f": "Failures cannot be taken from successes. Leave it out",
    "cf": "Criticals are not marked. Leave it out, or count low faces as in 5d10cs<=2",
    "ra": "One die alone cannot explode. To explode each die once, write 2d6!o",
    **dict.fromkeys(("s", "sa", "sd"), "Dice are shown as they fell, and not sorted. Leave it out"),
}
"""What to write for a modifier that only other dice rollers have."""


def read_comment(cursor: Cursor) -> str:
    """Whatever the expression left unread."""
    if not cursor.rest:
        return ""
    if remedy := _remedy(cursor):
        if (foreign := cursor.peek(_FOREIGN)) and (foreign[0][0] != " " or cursor.peek(_WITH_NUMBER)):
            remedy = _OURS[foreign[1].lower()]
        before = cursor.read if len(cursor.read) <= 40 else f"...{cursor.read[-30:]}"
        raise DiceError(f"Cannot read {quote(cursor.rest)} after {quote(before)}. {remedy}.")
    return cursor.rest.lstrip(" ,:")


def looks_like_dice(text: str) -> bool:
    return _DICE.regex.search(text) is not None


def _remedy(cursor: Cursor) -> str | None:
    """What to write in place of the unread text, or None if that text is a harmless comment."""
    rest = plain(cursor.rest)
    words = _TARGET.regex.sub("target", rest)
    remark = ", or put a remark after #"
    if cursor.peek(_COMPARISON):
        return "A roll gives a total: leave out the comparison, or count successes as in 5d10cs>=8"
    if rest.count(")") > rest.count("(") or rest.lstrip()[0] in "]}":
        return "Remove the closing bracket, or add the one that opens it"
    if rest[0] in "dD" and cursor.text[cursor.at - 1] == ")":
        return "The number of dice must be a plain number, as in 3d6"
    joined = rest[0] not in " ,:" and cursor.text[cursor.at - 1] not in "])}"
    for word in re.findall(_WORD, _DICE.regex.sub(" ", words).lower()):
        if word in _REMEDIES and (word == "x" or not joined or len(word) > 2):
            return _REMEDIES[word] + (". For exploding dice write 1d6!" if word == "x" else remark)
    if joined and rest[0].isalpha():
        return "Dice look like 2d6, 4d6kh3, 2d6ro1, 1d6! or 8d6min2, and a comment follows a space"
    if looks_like_dice(words) or re.search(_SIGN, words) or any(c.isnumeric() and not c.isalpha() for c in words):
        return "Join dice and numbers with + or -, and label types as in 2d6 [fire] + 3" + remark
    worded = re.search(_WORD, words) or (rest[0] == " " and not words.isascii())
    if joined or not worded or rest.lstrip(" ,:")[0] in "!." or rest.count("(") != rest.count(")"):
        return "Remove it" + remark
    return None
