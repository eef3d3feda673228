"""A creature's entries for its printed sheet."""

from rollkeeper.core.ability_card import entries_by_kind, pools_left
from rollkeeper.core.creature import C
from rollkeeper.core.describing.entries import Description, describe_own
from rollkeeper.core.scene import Rulebook
from rollkeeper.core.state import R


def on_paper(game: Rulebook[C, R], creature: C, rules: R) -> dict[str, list[tuple[Description, list[str]]]]:
    """Under the heading of each kind, each with its own numbers and with what is left in its pools."""
    edition = game.library.of(creature)
    return {
        heading: [(describe_own(game, creature, key, rules), pools_left(edition, creature, key)) for key in keys]
        for heading, keys in entries_by_kind(game.library, creature).items()
    }
