"""The next command of a turn that plays itself at the table. The policy chooses, and this aims and moves for it."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from random import Random
from typing import NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.actions import assess
from rollkeeper.core.binding import bind
from rollkeeper.core.board.atlas import NO_MAPS
from rollkeeper.core.board.spacing import is_spaced
from rollkeeper.core.catching import with_targets
from rollkeeper.core.claims import Ledger
from rollkeeper.core.command import Call
from rollkeeper.core.creature import Creature
from rollkeeper.core.errors import Code, Refusal
from rollkeeper.core.legality import added
from rollkeeper.core.paying import pay
from rollkeeper.core.perform import perform
from rollkeeper.core.scene import Scene
from rollkeeper.core.sides import are_opposed
from rollkeeper.core.state import AnyState
from rollkeeper.core.words import listed
from rollkeeper.dice.protocol import DiceError
from rollkeeper.dice.sampler import Sampler
from rollkeeper.forecast.costs import stocks
from rollkeeper.forecast.moves.aims import aimed_well
from rollkeeper.forecast.moves.approaches import is_cut_off, moves_toward
from rollkeeper.forecast.moves.knowledge import known_to
from rollkeeper.forecast.tactics import ChosenTactics, tactics_of
from rollkeeper.odds.inquiry import Inquiry
from rollkeeper.odds.sampling import Average
from rollkeeper.odds.tape import faces_from

AnyScene: TypeAlias = Scene[Creature, Struct]
_MOST_REFUSED_MOVES = 3
_PRICE_CODES = frozenset([Code.CANNOT_PAY, Code.USED_UP])


class Step(NamedTuple):
    """A bound command, and the attempt that it makes unless it is a move."""

    call: Call
    attempt: Attempt | None = None


class _Move(NamedTuple):
    call: Call
    after: AnyState
    provokes: bool
    arrives: bool
    """Whether the mover can then do what it has moved for."""


class TurnPlanner:
    """It goes by what the creature's side can see: nobody hidden on the other side is attacked, or walked round.

    The same table gives the same choice, after as many commands have been `given` in the turn.
    """

    def __init__(self, inquiry: Inquiry, name: str, chosen: ChosenTactics, given: int = 0) -> None:
        self._inquiry, self._name, self._seed = inquiry, name, f"{inquiry.state.clock} {given}"
        self._tactics = tactics_of(inquiry.game)(inquiry.game, chosen)
        self._known = known_to(inquiry, name)
        self._policy = self._tactics.policy(self._fighting(replace(self._known, atlas=NO_MAPS)))

    def next_step(self) -> Step | None:
        """None once there is nothing more worth doing.

        Where there are distances, the creature goes for what it would do if there were none. It makes do with another
        attack if it cannot get there in this turn, or not without provoking, or would then do what it can do from here.
        """
        choices = list(self._choices(self._known))
        wish = self._wish(self._known)
        if wish is None or not is_spaced(self._known):
            return self._first_allowed(choices)
        if step := self._first_allowed(each for each in choices if _is_same(each, wish)):
            return step
        move = self._move_for(wish)
        if move and move.arrives and not move.provokes:
            then = self._wish(move.after)
            if then and not any(_is_same(each, then) for each in choices):
                return Step(move.call)
        if step := self._first_allowed(filter(self._is_hostile, choices)):
            return step
        if move and (move.arrives or self._is_hostile(wish)):
            return Step(move.call)
        return self._first_allowed(choices) or (Step(move.call) if move else None)

    def why_idle(self) -> str:
        creature, known = self._known.creatures[self._name], self._known
        if helpless := self._inquiry.game.actions.why_helpless(creature):
            return helpless.reason
        if not self._opponents(known, self._name):
            return f"{self._name} sees no opponent who is still standing."
        reach = ", and cannot get any nearer" if is_spaced(known) else ""
        return f"{self._name} finds nothing worth doing with what is left of the turn{reach}."

    def obstacle(self) -> str:
        """A sentence, if the map leaves it no way to any opponent and none is in range."""
        opponents = self._opponents(self._known, self._name)
        if is_cut_off(self._scene(self._known), self._name, opponents) and self._is_out_of_reach:
            return f"{self._name} finds no way to {listed(opponents, 'or', most=3)}."
        return ""

    def interrupters(self) -> list[str]:
        """The foes who would act as this turn ends."""
        scene, tactics = self._scene(self._inquiry.state), self._tactics
        return [
            other.name
            for other in map(scene.__getitem__, scene.fighters())
            if other.foe
            and not scene.has_turn(other.name)
            and any(
                not assess(scene, Attempt(other.name, intent.action, target, intent.switches)).objections
                for intent in tactics.interruptions(scene, other)
                for target in self._opponents(scene.state(), other.name)
            )
        ]

    def _scene(self, state: AnyState) -> AnyScene:
        return replace(self._inquiry, state=state).scene_with_claims(Average())

    def _choices(self, state: AnyState) -> Iterator[Attempt]:
        """Ruling: a costly preparation waits until there is someone to strike, since it may run out before then."""
        for attempt in self._policys_choices(state):
            if not (is_spaced(self._known) and self._is_a_costly_preparation(attempt) and self._is_out_of_reach):
                yield attempt

    def _is_a_costly_preparation(self, attempt: Attempt) -> bool:
        """Whether the actor would spend a lasting pool on itself, and not to heal."""
        if attempt.target not in (None, attempt.actor):
            return False
        game, mapless = self._inquiry.game, replace(self._known, atlas=NO_MAPS)
        actor, assessment = mapless.creatures[attempt.actor], assess(self._scene(mapless), attempt)
        lasting = {stock.key for stock in stocks(game, actor)}
        if "hostile" in assessment.tags or not any(amount and pool in lasting for pool, amount in assessment.price):
            return False
        tried = (call := self._aimed(mapless, attempt)) and self._tried(mapless, call)
        return not (tried and game.wounds(tried[0][actor.name]) < game.wounds(actor))

    @cached_property
    def _is_out_of_reach(self) -> bool:
        """Whether it can attack nobody from here, nor after one move."""
        if any(map(self._is_hostile, self._policys_choices(self._known))):
            return False
        wishes = filter(self._is_hostile, self._policys_choices(replace(self._known, atlas=NO_MAPS)))
        # With no attack to wish for, distance is not what holds it back.
        return (wish := next(wishes, None)) is not None and not ((move := self._move_for(wish)) and move.arrives)

    def _policys_choices(self, state: AnyState) -> Iterator[Attempt]:
        if self._policy:
            scene = self._scene(self._fighting(state))
            yield from self._policy.choices(scene, self._name, Sampler(faces_from(Random(self._seed))))

    def _wish(self, state: AnyState) -> Attempt | None:
        """What the creature would do if there were no distances."""
        return next(self._choices(replace(state, atlas=NO_MAPS)), None)

    def _fighting(self, state: AnyState) -> AnyState:
        """As in a forecast, the policy knows only of those who are in the fight."""
        return replace(state, creatures={name: state.creatures[name] for name in self._scene(state).fighters()})

    def _opponents(self, state: AnyState, name: str) -> list[str]:
        scene = self._scene(state)
        others = (scene[each] for each in scene.fighters())
        return [each.name for each in others if are_opposed(scene[name], each) and self._tactics.is_standing(each)]

    def _is_hostile(self, attempt: Attempt) -> bool:
        creatures = self._known.creatures
        return bool(attempt.target and are_opposed(creatures[attempt.actor], creatures[attempt.target]))

    def _first_allowed(self, attempts: Iterable[Attempt]) -> Step | None:
        """The true table has the last word, since a secret may forbid what seemed allowed."""
        for attempt in attempts:
            if (call := self._aimed(self._known, attempt)) and self._tried(self._inquiry.state, call):
                return Step(call, attempt)
        return None

    def _aimed(self, state: AnyState, attempt: Attempt) -> Call | None:
        try:
            aimed = aimed_well(self._scene(state), attempt)
            return aimed and bind(aimed.call, self._inquiry.commands, state.creatures)
        except Refusal:
            return None

    def _tried(self, state: AnyState, call: Call) -> tuple[AnyScene, bool] | None:
        """The scene after a command, and whether it provoked anyone. None if it is refused."""
        inquiry = self._inquiry
        try:
            command, ledger = inquiry.commands[call.command], Ledger(inquiry.held)
            scene, result = perform(inquiry.game, state, command, call.args, Average(), ledger=ledger)
        except (Refusal, DiceError):
            return None
        return scene, bool(result.get("provoked"))

    def _move_for(self, wish: Attempt) -> _Move | None:
        """The shortest move after which it is in range, or else the longest on the way."""
        name, known, best, refused = wish.actor, self._known, None, 0
        is_for_a_friend = wish.target not in (None, name) and not self._is_hostile(wish)
        targets = [wish.target] if wish.target and is_for_a_friend else self._opponents(known, name)
        if wish.target not in (None, name):
            mapless = self._scene(replace(known, atlas=NO_MAPS))
            targets = [each for each in targets if not assess(mapless, with_targets(wish, [each])).objections]
        for move in moves_toward(self._scene(known), name, targets):
            if refused >= _MOST_REFUSED_MOVES:
                break
            call = bind(move, self._inquiry.commands, known.creatures)
            if (tried := self._tried(known, call)) is None or self._strains(tried[0], name):
                refused += 1
                continue
            after = tried[0].state()
            codes = self._price_objections(after, wish, targets)
            best = _Move(call, after, tried[1], codes == set())
            if codes is not None:
                break
        return best

    def _strains(self, after: AnyScene, name: str) -> bool:
        """Whether the price of a move that has been tried would hurt the mover."""
        scene, wounds = self._scene(self._known), self._inquiry.game.wounds
        before, claims = wounds(scene[name]), after.ledger.made if after.ledger else []
        pay(scene, name, added(*(claim.price for claim in claims if claim.who == name)), "")
        return wounds(scene[name]) > before

    def _price_objections(self, state: AnyState, wish: Attempt, targets: Iterable[str]) -> set[Code] | None:
        """Why the wish cannot be paid for, if at all. None while something else, such as range, stands in its way."""
        scene = self._scene(state)
        is_aimed = wish.target not in (None, wish.actor)
        for attempt in [with_targets(wish, [each]) for each in targets] if is_aimed else [wish]:
            if (codes := {each.code for each in assess(scene, attempt).objections}) <= _PRICE_CODES:
                return codes if self._aimed(state, attempt) else None
        return None


def _is_same(attempt: Attempt, wish: Attempt) -> bool:
    return (attempt.actor, attempt.action, attempt.pick) == (wish.actor, wish.action, wish.pick)
