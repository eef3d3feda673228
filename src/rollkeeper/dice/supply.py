"""The faces that people type, and who gets asked when they run out."""

import re
from typing import Literal, TypeAlias

from msgspec import Struct

from rollkeeper.dice.protocol import DiceError

Asked: TypeAlias = Literal["nobody", "players", "everyone"]

AUTO = "auto"
MOST_FACES = 20_000
_ENDINGS: dict[str, Asked] = {AUTO: "nobody", "players": "players", "ask": "everyone"}


class Supply(Struct, frozen=True):
    """Where a command's dice come from.

    `words` are faces, verdicts and choices, in order. Once they run out, the rolls of those `asked` wait, and the
    product makes the others. With an `owner`, the words serve that creature and its `followers` alone.
    `auto` has the product make the owner's other rolls and choices, or everyone's if there is no owner.
    Only the GM `rules` a roll by a verdict.
    With `only`, the words serve the owner's one roll or choice of that name, and nothing before or after it.
    Where it is `attended`, people are at hand to be asked whether they take an offer. If it `declines`, the
    owner takes none.
    """

    words: tuple[str, ...] = ()
    asked: Asked = "nobody"
    owner: str | None = None
    auto: bool = False
    rules: bool = True
    only: str | None = None
    attended: bool = False
    followers: tuple[str, ...] = ()
    declines: bool = False

    def is_owners(self, name: str) -> bool:
        return name == self.owner or name in self.followers


def read_supply(text: str, *, asked: Asked = "everyone", owner: str | None = None, rules: bool = True) -> Supply:
    """Read what follows `--dice` or `answer`. A last word of `auto`, `players` or `ask` overrides `asked`.

    >>> read_supply("30, 00 auto") == Supply(words=("30", "00"), asked="nobody", auto=True)
    True
    """
    words = words_in(text)
    if words[-1].lower() not in _ENDINGS:
        return Supply(tuple(words), asked, owner, rules=rules)
    ending = words.pop().lower()
    return Supply(tuple(words), _ENDINGS[ending] if owner is None else asked, owner, ending == AUTO, rules)


def words_in(text: str) -> list[str]:
    words = re.findall(r"[^\s,;]+", text)
    if not words:
        raise DiceError("No dice were given. Type the faces, as in 30,7, or auto to have them rolled.")
    if len(words) > MOST_FACES:
        raise DiceError(f"That is more than {MOST_FACES:,} faces. Give fewer.")
    return words
