"""A roll that belongs to no rule."""

from typing import Annotated

from rollkeeper.core.command import Arg, Result, command
from rollkeeper.core.creature import C
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.core.words import plain_text
from rollkeeper.dice.protocol import Purpose


@command(
    "roll",
    "roll 2d6+3",
    "Rolls",
    headline=("total",),
    players=("by", "expression"),
    public=("total", "read_as"),
    only_rolls=True,
)
def roll(
    scene: Scene[C, R],
    expression: Annotated[str, Arg("Dice, with a comment if you like.", rest=True, comment=True)],
    *,
    by: Annotated[str | None, Arg("Who rolls.", "name")] = None,
) -> Result:
    """Roll any dice, and show how they were read."""
    from rollkeeper.dice.notation import Parts, Total, parse

    parsed = parse(expression)
    comment = plain_text(f"{parsed.comment} {parsed.note}", "The comment", 1000)
    who, why = scene[by] if by else None, Purpose("roll", f"roll ({comment})" if comment else "roll")
    result: Result = {"read_as": parsed.text, "comment": comment}
    if parsed.labels:
        result["parts"] = dict(scene.dice.read(Parts(parsed, scene.game.rounds_up), who, why))
        total = sum(result["parts"].values())
    else:
        total = scene.dice.read(Total(parsed, scene.game.rounds_up), who, why)
    if not parsed.rolls:
        scene.dice.say(f"{parsed.text} = {total}.", *[who] if who else [])
    return {"total": total, **result}
