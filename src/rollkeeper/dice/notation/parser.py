"""Reads dice as people type them.

sum      = product (("+" | "-") product)*
product  = factor (("*" | "x" | "/" | "//") factor)*
factor   = ("+" | "-")* atom ["[" label "]"]
atom     = dice | number | [function] "(" list ")" [keep] | "[[" sum "]]" | "{" list "}" [keep]
list     = sum ("," sum)*
keep     = "kh" | "kl"
"""

from fractions import Fraction
from functools import lru_cache

from rollkeeper.dice.notation import limits
from rollkeeper.dice.notation.comments import looks_like_dice, read_comment
from rollkeeper.dice.notation.modifiers import read_term
from rollkeeper.dice.notation.ranges import RANGES
from rollkeeper.dice.notation.spelling import Cursor, Pattern, integer, plain, quote, tidy
from rollkeeper.dice.notation.tree import Call, Chain, Expression, Labelled, Node, Number, labels_of, terms_of, write
from rollkeeper.dice.protocol import DiceError

HIDDEN_ROLL = "(?:gm|self|blind)roll|(?:gm?|[sb])r"
"""The commands of other tools for a roll that players do not see."""
_COMMAND = Pattern(rf" ?(?:[/!](?:{HIDDEN_ROLL}|(?:public)?roll|p?r)(?: |(?=\d|d\d|\(|$))|(?:roll|r) )")
_ADD = Pattern(r" ?([+-])")
_MULTIPLY = Pattern(r" ?(\*|//?|x(?= ?(?:-?\.?\d|[({]|\[\[|d ?[\d%]|[a-z]+\()))")
_NUMBER = Pattern(r" ?(?=\.?\d)(\d*)(?:\.(\d+))?")
_FRACTIONAL_DICE = Pattern(r" ?d ?[\d%]")
_OPEN = Pattern(r" ?(?:(floor|ceil|round|abs|min|max) ?(?=\())?(\(|\[\[|\{)")
_CLOSE = {"(": (")", Pattern(r" ?\)")), "[[": ("]]", Pattern(r" ?\]\]")), "{": ("}", Pattern(r" ?\}"))}
_COMMA = Pattern(r" ?,")
_BEST = Pattern(r" ?k([hl]?)1?(?![a-z\d])")
_LABEL = Pattern(r" ?\[(?!\[)([^\[\]]*)(\]?)")


@lru_cache(maxsize=256)
def parse(text: str) -> Expression:
    """Read dice, or raise a `DiceError` that says how to correct them.

    >>> dice = parse("/r 4D6 k3 − 1 fire # the trap")
    >>> dice.text, dice.comment, dice.note
    ('4d6kh3 - 1', 'fire', 'the trap')
    """
    _check_length(text)
    dice, _, note = tidy(text.replace("＃", "#")).strip("`").partition("#")
    cursor = Cursor(dice.strip())
    cursor.take(_COMMAND)
    tree = _sum(cursor, 0)
    comment = read_comment(cursor)
    terms, echo = terms_of(tree), write(tree)
    _check_length(echo)
    if sum(term.count for term in terms) > limits.MOST_DICE:
        raise DiceError(f"That is too many dice. Roll at most {limits.MOST_DICE:,} at once.")
    if (
        sum(term.count * term.throws() if not term.fixed else term.count for term in terms)
        > limits.MOST_THROWS_EXPECTED
    ):
        raise DiceError(f"That would take over {limits.MOST_THROWS_EXPECTED:,} throws. Reroll or explode fewer dice.")
    try:
        RANGES.work(tree, False)
    except DiceError:
        RANGES.work(tree, True)  # 1d6/(1/2) can still be rolled in a game that rounds up.
    labels = tuple(dict.fromkeys(labels_of(tree)))
    return Expression(tree, echo, comment, note.strip(), labels, any(term.count for term in terms))


def _check_length(text: str) -> None:
    if len(text) > limits.MOST_CHARACTERS:
        raise DiceError(f"That is too long. Dice, written out, may take up to {limits.MOST_CHARACTERS:,} characters.")


def _sum(cursor: Cursor, depth: int) -> Node:
    signs, operands = [], [_product(cursor, depth)]
    while found := cursor.take(_ADD):
        sign, operand = found[1], _product(cursor, depth)
        if isinstance(operand, Call) and operand.name == "-":
            sign, operand = "+" if sign == "-" else "-", operand.operands[0]
        signs.append(sign)
        operands.append(operand)
    return Chain(tuple(signs), tuple(operands)) if signs else operands[0]


def _product(cursor: Cursor, depth: int) -> Node:
    signs, operands = [], [_factor(cursor, depth)]
    while found := cursor.take(_MULTIPLY):
        signs.append("*" if found[1] in "xX" else found[1])
        operands.append(_factor(cursor, depth))
    if not signs:
        _check_whole(operands[0])
        return operands[0]
    labelled = [
        (sign, labels) for sign, node in zip(["*", *signs], operands, strict=True) if (labels := labels_of(node))
    ]
    if len({label for _, labels in labelled for label in labels}) > 1 and [sign for sign, _ in labelled] != ["*"]:
        raise DiceError("Different labels cannot multiply or divide each other. Label only what is being scaled.")
    return Chain(tuple(signs), tuple(operands))


def _check_whole(node: Node) -> None:
    if isinstance(node, Labelled):
        _check_whole(node.operand)
    elif isinstance(node, Call) and node.name == "-":
        _check_whole(node.operands[0])
    elif isinstance(node, Number) and isinstance(node.value, Fraction):
        raise DiceError(f"{node.text} is not a whole number. A decimal may only multiply or divide, as in 2d6 * 1.5.")


def _factor(cursor: Cursor, depth: int) -> Node:
    negative = False
    while found := cursor.take(_ADD):
        negative ^= found[1] == "-"
    node = read_term(cursor) or _number(cursor) or _brackets(cursor, depth + 1)
    if found := cursor.take(_LABEL):
        label = cursor.typed[found.start(1) : found.end(1)].strip().lower()
        if not found[2]:
            raise DiceError(f"The label {quote(found[0])} is not closed. End it with ].")
        if not any(map(str.isalpha, label)) or looks_like_dice(plain(label)) or len(label) > limits.LONGEST_LABEL:
            remedy = f"Use words of up to {limits.LONGEST_LABEL} characters, as in 2d6 [fire], and ( ) for arithmetic"
            raise DiceError(f"{quote(found[0])} is not a label. {remedy}.")
        node = Labelled(node, label)
    return Call("-", (node,)) if negative else node


def _number(cursor: Cursor) -> Number | None:
    if not (found := cursor.take(_NUMBER)):
        return None
    units, decimals = integer(found[1] or "0"), (found[2] or "").rstrip("0")
    if cursor.peek(_FRACTIONAL_DICE):
        raise DiceError(f"Cannot roll {quote(found[0])} dice. Use a whole number of dice, as in 3d6 / 2.")
    if len(decimals) > 6:
        raise DiceError(f"{quote(found[0])} has too many decimals. Use at most 6.")
    return Number(Fraction(f"{units}.{decimals}"), f"{units}.{decimals}") if decimals else Number(units, str(units))


def _brackets(cursor: Cursor, depth: int) -> Node:
    if not (found := cursor.take(_OPEN)):
        raise _no_operand(cursor)
    if depth > limits.MOST_DEPTH:
        raise DiceError(f"The brackets go too deep. Use at most {limits.MOST_DEPTH} levels.")
    name, opening = (found[1] or "").lower(), found[2]
    if opening == "[[":
        cursor.take(_COMMAND)
    operands = [_sum(cursor, depth)]
    while (name in ("min", "max") or (not name and opening != "[[")) and cursor.take(_COMMA):
        operands.append(_sum(cursor, depth))
    closing, close = _CLOSE[opening]
    if not cursor.take(close):
        where = f"before {quote(cursor.rest)}" if cursor.rest else "at the end"
        raise DiceError(f'The bracket "{name}{opening}" is not closed. Add "{closing}" or a sign {where}.')
    if not name and len(operands) > 1:
        if not (best := cursor.take(_BEST)):
            remedy = "End it with kh1 or kl1, or add the rolls with +"
            raise DiceError(f"A group in {opening} {closing} keeps one roll. {remedy}.")
        name = "min" if best[1].lower() == "l" else "max"
    if name in ("min", "max") and len(operands) == 1:
        raise DiceError(f"{name}() chooses between values. Give two or more, as in {name}(1, 1d4 - 2).")
    if opening == "[[" and depth == 1 and not cursor.rest and not _COMMAND.regex.sub("", cursor.text[: found.start()]):
        return operands[0]
    return Call(name, tuple(operands))


def _no_operand(cursor: Cursor) -> DiceError:
    if cursor.rest:
        remedy = "Put dice or a number there, as in 2d6 + 3; a comment goes at the end"
        return DiceError(f"{quote(cursor.rest)} is neither dice nor a number. {remedy}.")
    if _COMMAND.regex.sub("", cursor.text):
        return DiceError(f"{quote(cursor.read[-30:])} ends too soon. Finish it with dice or a number, as in 2d6 + 3.")
    return DiceError("There is nothing to roll. Give dice or a number, as in 2d6 + 3.")
