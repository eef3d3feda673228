"""The table on which dice are rolled when there is no campaign."""

from __future__ import annotations

from typing import TYPE_CHECKING, NoReturn

from msgspec import Struct

from rollkeeper.core.creature import OwnCreature
from rollkeeper.core.errors import Refusal
from rollkeeper.core.game import Game
from rollkeeper.core.scene import Scene

if TYPE_CHECKING:
    from rollkeeper.core.fields import Values


class _Nothing(Struct, frozen=True):
    """It has no house rules, and no creatures."""


class DiceAlone(Game[OwnCreature, Struct]):
    """No game at all, so division rounds down and no game's rules are loaded."""

    key = "dice"
    title = "Dice"
    creature_type = rules_type = _Nothing

    def create(
        self, scene: Scene[OwnCreature, Struct], name: str, values: Values, *, foe: bool, hidden: bool
    ) -> NoReturn:
        raise Refusal("Creatures need a campaign. Make one with: rollkeeper new")

    def change(self, scene: Scene[OwnCreature, Struct], creature: object, values: Values) -> NoReturn:
        raise Refusal("Creatures need a campaign. Make one with: rollkeeper new")
