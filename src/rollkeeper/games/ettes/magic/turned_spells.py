"""A spell that someone has turned from its caster to another creature."""

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Step
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.words.spell_entries import SUSTAINING

_FOR_THE_CASTER = ("apply", "heal", "temp_hp", "gain", "end_persistent", "cleanse", "teleport", "move")


def for_the_other(step: Step[Character]) -> Step[Character]:
    """The step of a Self spell, with all that it would do for its caster done for the other creature."""
    if step.do in ("cast", "do"):
        return replace(step, steps=tuple(map(for_the_other, step.steps)))
    if step.to != "me" or step.do not in _FOR_THE_CASTER:
        return step
    # What hangs on another of the spell's effects goes with that effect to its new bearer.
    source = "other" if step.tied and not step.tied.startswith(SUSTAINING) else step.source
    return replace(step, to="other", source=source, text=step.text.replace("{name}", "{other}"))
