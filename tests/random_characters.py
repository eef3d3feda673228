"""Random legal characters of Ettes Eternal, made through the questions that a player answers."""

from rollkeeper.core.building import Walk, builder_for
from rollkeeper.core.scene import Scene
from rollkeeper.dice.roller import Roller


def random_walk(game, state, name, rng, *, level, prefer=()):
    """Any legal option whose key is in `prefer` is taken before the others, be it a class, a perk or a skill."""
    builder = builder_for(game, state.rules)
    dice = Roller(seed=rng.getrandbits(32))
    walk = Walk(builder, builder.start(Scene(game, state, dice), name))
    while question := walk.next_question():
        if question.key == "level":
            value = str(level)
        elif question.rolls:
            value = " ".join(str(dice.read(*ask)) for ask in question.rolls)
        elif question.keys is None:
            value = f"Thing {len(walk.answers)}"
        else:
            keys = rng.sample(list(question.keys), len(question.keys))
            value = next(key for key in sorted(keys, key=lambda key: key not in prefer) if not question.lock(key))
        walk = walk.after(question, value)
        assert len(walk.answers) < 1000, "The questions never end."
    return walk


def random_fields(campaign, name, rng, *, level, prefer=()):
    """The fields of the `build` command that makes this character, or that takes it to this level."""
    table = campaign._table
    return random_walk(table.game, table.state(), name, rng, level=level, prefer=prefer).as_call(name).args["fields"]


def build_at_random(campaign, name, rng, *, level, prefer=()):
    """The campaign must play by the book."""
    return campaign.call("build", name=name, fields=random_fields(campaign, name, rng, level=level, prefer=prefer))
