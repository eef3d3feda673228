"""The one list of what a creature may do now."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Generic, NamedTuple

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Ability
from rollkeeper.core.abilities.finding import plainly
from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.actions import take
from rollkeeper.core.board.atlas import NO_MAPS
from rollkeeper.core.board.board import KNOWN_LABEL
from rollkeeper.core.catching import area_of
from rollkeeper.core.claims import Price
from rollkeeper.core.command import Args, Call, Param
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Code, Refusal
from rollkeeper.core.legality import Assessment, Objection, added
from rollkeeper.core.paying import assess_at, table_facts
from rollkeeper.core.report import joined
from rollkeeper.core.scene import Rulebook, Scene
from rollkeeper.core.sides import are_opposed
from rollkeeper.core.state import R
from rollkeeper.core.targeting import is_for_the_map, on_the_map
from rollkeeper.dice.live import LiveDice, Waiting
from rollkeeper.dice.supply import Supply


class Option(NamedTuple):
    """`later` is the price of its riders that are paid for only if they come into play, as on a hit."""

    attempt: Attempt
    assessment: Assessment
    later: Price = ()

    @property
    def objection(self) -> Objection | None:
        """Why it cannot be done now, if it cannot."""
        return next(iter(self.assessment.objections), None)

    @property
    def is_impossible(self) -> bool:
        return self.objection is not None and self.objection.code is Code.IMPOSSIBLE

    def refused(self, refusal: Refusal) -> "Option":
        return self._replace(assessment=replace(self.assessment, objections=(Objection(refusal.reason),)))


class Actor(Generic[C, R]):
    """One creature at one moment, whose attempts are judged."""

    def __init__(self, scene: Scene[C, R], name: str) -> None:
        self.scene, self.name, self.creature = scene, name, scene[name]
        self.actions, self.library = scene.game.actions, scene.game.library
        self.edition, self.table = self.library.of(self.creature), table_facts(scene, name)
        self.riders = self.library.open_to(self.creature, "rider")
        self.abilities = [each for each in self.library.open_to(self.creature, "action") if "unlisted" not in each.tags]

    def judge(self, attempt: Attempt) -> Option:
        option = Option(attempt, assess_at(self.scene, attempt, self.table))
        if not attempt.riders:
            return option
        riders = (self.edition[key] for key in attempt.riders)
        waiting = (rider for rider in riders if rider.moment or rider.paid == "if_used")
        return option._replace(later=added(*(self.price_of(rider, self.circumstances(option)) for rider in waiting)))

    def price_of(self, rider: Ability[C], now: Circumstances[C]) -> Price:
        return self.actions.payable(self.actions.rider_price(rider, now), fighting="fighting" in self.table.tags)

    def lacking(self, price: Price) -> Price:
        """The part of a price that its abilities' own pools have too little for."""
        own = ((pool, amount) for pool, amount in price if pool not in self.actions.points)
        return tuple((pool, amount) for pool, amount in own if amount > self.actions.left(self.creature, pool))

    def when_paid(self, rider: Ability[C]) -> str:
        """Words to follow the price of a rider that is not paid as it is declared."""
        if not rider.moment:
            return "if it is used" if rider.paid == "if_used" else ""
        # The phrases take long to import, and few commands need them.
        from rollkeeper.core.describing.entries import phrases_of

        return phrases_of(self.scene.game).moments.get(rider.moment, "at its moment")

    def _target(self, attempt: Attempt) -> C | None:
        return self.scene[attempt.target] if attempt.target else None

    def circumstances(self, option: Option) -> Circumstances[C]:
        return Circumstances(self.creature, self._target(option.attempt), option.assessment.tags)

    def is_offered(self, option: Option, by: Ability[C]) -> bool:
        """The `offered` of a rider with a moment is judged only then."""
        if by.offered is None or by.moment:
            return not option.is_impossible
        carrier = self.actions.carrier(self.creature, by)
        return not option.is_impossible and by.offered.holds(self.circumstances(option), carrier)

    def ways(self, ability: Ability[C]) -> Iterator[Option]:
        """An action with no rider, wherever it is worth offering."""
        found = (option for option in map(self.judge, self.attempts(ability)) if self.is_offered(option, ability))
        refusing = self.actions.refusing_steps if ability.entry else ()
        if self.scene.atlas is not NO_MAPS and ability.target != "none":
            refusing += self.actions.refusing_by_place
        may_refuse = refusing and any(step.do in refusing for step in ability.all_steps())
        return map(self._rehearsed, found) if may_refuse else found

    def _rehearsed(self, option: Option) -> Option:
        """With the objection of any step that would refuse it before its first roll."""
        if option.objection:
            return option
        try:
            with suppress(Waiting):
                take(Scene(self.scene.game, self.scene.state(), LiveDice(Supply(asked="everyone"))), option.attempt)
        except Refusal as refusal:
            return option.refused(refusal)
        return option

    def with_rider(self, plain: Option, rider: Ability[C]) -> Option:
        return self.judge(replace(plain.attempt, riders=(rider.key,)))

    def attempts(self, ability: Ability[C]) -> Iterator[Attempt]:
        """At each of its targets, with each pick."""
        plain = Attempt(self.name, ability.key, tier=self.actions.usual_tier(self.creature, ability, self.scene.rules))
        for target in self._targets(ability):
            picks = ["1"] if ability.takes_amount else [None, *self.actions.picks(self.creature, target, ability)[1:]]
            yield from (replace(plain, target=target.name if target else None, pick=pick) for pick in picks)

    def _targets(self, ability: Ability[C]) -> list[C | None]:
        """A hostile action is offered against the other side. In a fight, only those in it are offered as targets."""
        if ability.target == "none" or (ability.area == "burst" and "{other}" not in ability.typed):
            return [None]
        scene, is_hostile = self.scene, "hostile" in ability.tags
        present = scene.fighters() if scene.in_fight(self.name) else scene.creatures
        around = (scene[name] for name in present if name in scene.creatures)
        targets = [each for each in around if not is_hostile or are_opposed(each, self.creature)]
        return [None, *targets] if "covert" in ability.tags else [*targets]

    def word_for(self, ability: Ability[C]) -> str:
        """What names it in a command: its name, unless another of the creature's has that too."""
        return _word_for(ability, self.riders if ability.kind == "rider" else self.abilities)


def _word_for(ability: Ability[C], others: Iterable[Ability[C]]) -> str:
    name = plainly(ability.name)
    return ability.key if any(each is not ability and plainly(each.name) == name for each in others) else ability.label


def options(scene: Scene[C, R], name: str) -> list[Option]:
    """Every action worth offering, at each of its targets, with each pick, and with each rider by itself.

    Those that the rules forbid just now are there with their objection. The impossible are left out. A rider that
    has a range is tried on what is forbidden without it, too.
    """
    actor, found = Actor(scene, name), []
    for plain in (_as_aimed(scene, option) for ability in actor.abilities for option in actor.ways(ability)):
        found.append(plain)
        for rider in actor.riders:
            if rider.rides in plain.assessment.tags and (rider.range or not plain.objection):
                both = _as_aimed(scene, actor.with_rider(plain, rider))
                if actor.is_offered(both, rider) and not (plain.objection and both.objection):
                    found.append(both)
    return found


def _as_aimed(scene: Scene[C, R], option: Option) -> Option:
    """With what the map has against an area on the one who is named. On the players' map, that name must fit an aim."""
    attempt = option.attempt
    if scene.atlas.current is None or option.objection or not attempt.target:
        return option
    trial = Scene(scene.game, scene.state(), LiveDice())
    trial.by_player = scene.atlas.current == KNOWN_LABEL
    try:
        if is_for_the_map(trial, attempt):
            on_the_map(trial, attempt, area_of(trial, attempt), None, None)
    except Refusal as refusal:
        return option.refused(refusal)
    return option


def typed(scene: Scene[C, R], attempt: Attempt) -> str:
    """The line that makes this attempt."""
    return " ".join(map(_quoted, _words(scene, attempt)))


def call_of(scene: Scene[C, R], attempt: Attempt) -> Call:
    """What the attempt's line is read as, before it is bound."""
    name, *words = _words(scene, attempt)
    params = _params(scene.game, name)
    places, args = (key for key, param in params.items() if param.positional), Args()
    rest = iter(words or [""])
    for word in rest:
        key = word.key if isinstance(word, _Flag) else next(places, "")
        if key not in params:
            raise Refusal(f"{typed(scene, attempt)} is no command of the game. Correct how the ability is typed.")
        args[key] = (params[key].kind == "switch" or next(rest, "")) if isinstance(word, _Flag) else word
    return Call(name, args)


class _Flag(str):
    @property
    def key(self) -> str:
        return self[2:].replace("-", "_")


def _words(scene: Scene[C, R], attempt: Attempt) -> list[str]:
    """A part of `typed` in square brackets stands only with a pick that is given."""
    game, actor = scene.game, scene[attempt.actor]
    library, picks = game.library.of(actor), dict(attempt.chosen)
    ability, target = library[attempt.action], scene[attempt.target] if attempt.target else None
    riders = [library[key] for key in attempt.riders]
    params = _params(game, ability.typed.partition(" ")[0])
    fits = (not riders or "use" in params) and (not attempt.others or "targets" in params)
    own = ability.typed if fits else ""
    flagged = [each for each in riders if own and each.typed and _Flag(each.typed).key in params]
    always, _, with_pick = (own or "use {name} {label} {other}[ --pick {pick}]").rstrip("]").partition("[")
    had = game.library.open_to(actor, "action") if ability.entry else ()
    blanks = {
        "{name}": attempt.actor,
        "{other}": ",".join(attempt.targets),
        "{pick}": attempt.pick or next(iter(game.actions.picks(actor, target, ability)), ""),
        "{label}": _word_for(ability, (each for each in had if "unlisted" not in each.tags)),
    }
    form = [*(always + with_pick if attempt.pick else always).split(), *(each.typed for each in flagged)]
    words = [_Flag(word) if word.startswith("--") else blanks.get(word, word) for word in form]
    named = (
        joined(each.label, picks.get(each.key, "").replace(",", "+"), by=":") for each in riders if each not in flagged
    )
    others = ",".join(named)
    return [*filter(None, words), *([_Flag("--use"), others] if others else [])]


@lru_cache(maxsize=64)
def _params(game: Rulebook[C, R], name: str) -> Mapping[str, Param]:
    return next((command.params for command in game.commands if command.name == name), {})


def _quoted(text: str) -> str:
    return text if text.replace("-", "").replace("_", "").isalnum() else f'"{text}"'
