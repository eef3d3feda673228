"""Asking a creature's owner whether to use an ability, at the moment when it can be used."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext

from rollkeeper.core.claims import Price
from rollkeeper.core.creature import C
from rollkeeper.core.legality import ActionRules
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.core.words import key_of, spoken
from rollkeeper.dice.protocol import OFFER, Dice, Purpose, Who

YES, NO = "yes", "no"


def accepted(
    actions: ActionRules[C, R], owner: C, label: str, what: str, price: Price, picks: Sequence[str], dice: Dice
) -> str | None:
    """The pick with which an offer is taken, which is empty if it has none, or None if it is declined.

    Ruling: with nobody to ask it is declined. One that is always taken has its first pick.
    """
    order = actions.standing_order(owner, label)
    if order != "ask":
        return next(iter(picks), "") if order == "always" else None
    costs = actions.worded(price, owner) if price else "free"
    title = actions.library.of(owner).name_of(label)
    options = dict.fromkeys(picks or [YES], costs) | {NO: "keep it"}
    word = asked(owner, Purpose(OFFER + label, f"{title}: {what}" if what else title), options, NO, dice)
    return None if word == NO else word if picks else ""


def about(scene: Scene[C, R], label: str, asker: C, *names: str | None) -> AbstractContextManager[None]:
    """A question that concerns a hidden foe is put to the GM, since even to be asked would tell a player of it."""
    concerned = (scene[name] for name in names if name and name in scene.creatures)
    is_secret = scene.dice.logs and not asker.foe and any(each.foe and each.hidden for each in concerned)
    return scene.dice.because_of(label, secret=True) if is_secret else nullcontext()


def asked(who: Who, why: Purpose, options: Mapping[str, str], default: str, dice: Dice) -> str:
    """One of `options`, each with its hint. An answer is one word, so Orc 2 is offered as orc-2."""
    words = {key_of(spoken(option)).replace("_", "-"): option for option in options}
    usual = next(word for word, option in words.items() if option == default)
    return words[dice.offer(who, why, {word: options[option] for word, option in words.items()}, usual)]
