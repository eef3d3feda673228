"""Items, "Currency". A purse is one sum in copper, so change is always made."""

import re

from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import fold, quoted

COPPER_IN = {"diamond": 100**4, "platinum": 100**3, "gold": 100**2, "silver": 100, "copper": 1}
MOST_COINS = 10_000 * COPPER_IN["diamond"]
_BY_LETTER = {name[0]: copper for name, copper in COPPER_IN.items()}
_SUM = rf"(\d{{1,12}}) ?({'|'.join(COPPER_IN)}|[dpgsc]p?)(?: (?:pieces?|coins?))?"
_SUMS = rf"{_SUM}(?:,? ?(?:and )?{_SUM})*"


def without_thousands(text: str) -> str:
    """
    >>> without_thousands("1,500g, 2 rope")
    '1500g, 2 rope'
    """
    return re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text)


def coins_in(text: str) -> int | None:
    """The copper in a sum such as `5g 20s`, or None if the text is no sum.

    >>> coins_in("5g 20s"), coins_in("3 gold pieces and 4cp"), coins_in("3 silver spoons")
    (52000, 30004, None)

    Dice are no sum, though `2d6 gold` would spell 2 diamonds and 6 gold.
    """
    words = without_thousands(fold(text))
    if re.search(r"\dd\d", words) or not re.fullmatch(_SUMS, words):
        return None
    return sum(int(number) * _BY_LETTER[coin[0]] for number, coin in re.findall(_SUM, words))


def read_coins(text: str) -> int:
    coins = 0 if fold(text) in ("", "0", "none") else coins_in(text)
    if coins is None:
        raise Refusal(f"{quoted(text)} is no sum of money. Give whole coins, each with its letter, such as 5g 20s 3c.")
    return within_bounds(coins)


def within_bounds(coins: int) -> int:
    if coins > MOST_COINS:
        raise Refusal(f"A purse holds {spelled_coins(MOST_COINS)} at most. Give less.")
    return coins


def spelled_coins(coins: int) -> str:
    """In the fewest coins.

    >>> spelled_coins(49_700), spelled_coins(1_500_003), spelled_coins(0)
    ('4g 97s', '1p 50g 3c', '0c')
    """
    parts = []
    for letter, copper in _BY_LETTER.items():
        whole, coins = divmod(coins, copper)
        if whole:
            parts.append(f"{whole}{letter}")
    return " ".join(parts) or "0c"


def shares(coins: int, among: int) -> list[int]:
    """Ruling: the odd copper goes to those who are named first.

    >>> shares(10_000, 3)
    [3334, 3333, 3333]
    """
    each, odd = divmod(coins, among)
    return [each + (place < odd) for place in range(among)]
