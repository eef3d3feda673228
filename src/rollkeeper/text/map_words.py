"""The small words and the slips of lines about the map. None of them changes a line that has a meaning without it."""

from collections.abc import Collection, Iterable, Sequence

from rollkeeper.core.board.spelling import is_hex, words_of
from rollkeeper.core.command import Command, Param
from rollkeeper.core.errors import UsageError
from rollkeeper.core.names import starting_with
from rollkeeper.core.words import did_you_mean, fold, quoted

JOINING = ("to", "at", "on", "from", "toward")
_BEFORE_A_HEX = ("to", "at", "on")


def only_joins(word: str, place: Param, *, loosely: bool) -> bool:
    """Before a name it may be short for one, such as Tom, so it joins only in a line that is read `loosely`."""
    if place.arg.words == "hex":
        return fold(word) in _BEFORE_A_HEX
    return loosely and place.arg.or_hex and fold(word) in JOINING


def leaves_out_name(command: Command, words: Sequence[str], places: Sequence[Param], names: Collection[str]) -> bool:
    """Whether the hex comes in the place of the name before it, as in a player's `move C5`."""
    if places[0].kind not in ("name", "names") or len(places) < 2 or places[1].arg.words != "hex":
        return False
    rest = words[1:] if fold(words[0]) in _BEFORE_A_HEX else words
    if not rest or not _are_hexes(rest[0]) or starting_with(words[0].partition(",")[0], names):
        return False
    if rest[1:] and not rest[1].startswith("-") and not _are_hexes(rest[1]):
        raise UsageError(f"{command.name} takes the name first, and then the hex. For example: {command.example}")
    return True


def check_spot(command: Command, word: str, commands: Iterable[str], names: Collection[str]) -> None:
    """After `map`, a word that is no place may be a slip for one of the commands that begin so."""
    from difflib import get_close_matches

    if is_hex(word) or starting_with(word, names) or did_you_mean(word, names):
        return
    family = [name.partition(" ")[2] for name in commands if name.startswith(f"{command.name} ")]
    if close := get_close_matches("remove" if fold(word) == "delete" else fold(word), family, n=1, cutoff=0.7):
        raise UsageError(f"{quoted(word)} is no creature and no hex. Did you mean {command.name} {close[0]}?")


def _are_hexes(text: str) -> bool:
    return bool(words := words_of(text)) and all(map(is_hex, words))
