"""The state as a seat may know it. Whatever a player is shown, or may ask about, is worked out from this alone."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from rollkeeper.core.creature import C, changed, shows, without_foes_talents
from rollkeeper.core.effects import Effect
from rollkeeper.core.fight import Fight, seeming_turn
from rollkeeper.core.game import Game
from rollkeeper.core.request import Seat
from rollkeeper.core.state import AnyState, R, State


def seated(seat: Seat, state: AnyState) -> Seat:
    """The seat with the name that its creature has in this state, or with none if that has been removed."""
    if seat.role != "player":
        return seat
    return replace(seat, character=next((name for name, id in state.ids.items() if id == seat.creature), None))


def known_creatures(seat: Seat, state: State[C, R]) -> Mapping[str, C]:
    """Names are resolved among these alone, so that no suggestion gives away the hidden."""
    if seat.is_gm:
        return state.creatures
    own = own_creature(seat, state)
    return {name: creature for name, creature in state.creatures.items() if not creature.hidden or creature is own}


def own_creature(seat: Seat, state: State[C, R]) -> C | None:
    """A player's character, unless it has been removed or has become the GM's."""
    if seat.role != "player":
        return None
    return next((c for name, c in state.creatures.items() if state.ids[name] == seat.creature and not c.foe), None)


def known_state(seat: Seat, game: Game[C, R], state: State[C, R]) -> State[C, R]:
    """The state without the hidden, the effects that players do not see, and the GM's catalog and encounters.

    HP and status stay true, whatever secret has changed them. So do the numbers of a foe in plain sight, which the
    rules need: a view and a command's `public` fields name what is shown of those.
    """
    if seat.is_gm:
        return state
    known = known_creatures(seat, state)
    hidden = state.creatures.keys() - known.keys()

    def as_known(creature: C) -> C:
        effects = tuple(_known_effect(effect, hidden) for effect in _seen_effects(game, creature))
        return without_foes_talents(creature if effects == creature.effects else changed(creature, effects=effects))

    creatures = {name: as_known(creature) for name, creature in known.items()}
    fight = state.fight and _known_fight(state.fight, known)
    return State(state.rules, creatures, fight, clock=state.clock, ids={name: state.ids[name] for name in known})


def without_secret_effects(game: Game[C, R], state: State[C, R]) -> State[C, R]:
    """Everyone stays, the hidden too, but has only the effects that players see. The same state if those are all."""
    known = {
        name: changed(creature, effects=seen)
        for name, creature in state.creatures.items()
        if (seen := _seen_effects(game, creature)) != creature.effects
    }
    return replace(state, creatures={**state.creatures, **known}) if known else state


def _seen_effects(game: Game[C, R], creature: C) -> tuple[Effect, ...]:
    return tuple([effect for effect in creature.effects if shows(creature, effect, game.known_conditions)])


def _known_effect(effect: Effect, hidden: Collection[str]) -> Effect:
    """No count is shown that falls in a hidden creature's turn."""
    return replace(
        effect,
        source=None if effect.source in hidden else effect.source,
        timer=None if effect.timer and effect.timer.who in hidden else effect.timer,
        exempt=tuple(name for name in effect.exempt if name not in hidden),
    )


def _known_fight(fight: Fight, known: Mapping[str, C]) -> Fight:
    lists = ("order", "done", "delayed", "surprised", "interrupters")
    seen = {key: tuple(name for name in getattr(fight, key) if name in known) for key in lists}
    return replace(fight, turn=seeming_turn(fight, known), scores={}, initiative=(), settled=(), **seen)
