"""One creature's plays in one line-up, and which of them are open to it as the fight goes on."""

from collections.abc import Hashable, Iterator
from functools import cached_property, lru_cache
from typing import Generic, NamedTuple

from rollkeeper.core.choices import with_order
from rollkeeper.core.claims import Price
from rollkeeper.core.creature import C
from rollkeeper.core.effects import Effect, Timer
from rollkeeper.core.followers import owner_of
from rollkeeper.core.kits import equipped
from rollkeeper.core.preferences import preferences_of
from rollkeeper.core.sides import are_allied, are_opposed
from rollkeeper.core.state import R, State
from rollkeeper.forecast.policy.candidates import attempt_of
from rollkeeper.forecast.policy.outlook import LONGEST_VIEW
from rollkeeper.forecast.policy.playbook import Playbook, playbook_of
from rollkeeper.forecast.policy.plays import Play
from rollkeeper.forecast.policy.ranking import Ranking, Urgency
from rollkeeper.forecast.policy.rehearsal import ACTOR, ALLY, FOIL, casts_of, sheet_of
from rollkeeper.forecast.policy.stand_ins import harm_of, middle, typical
from rollkeeper.forecast.policy.style import ATTACK, StyledTactics
from rollkeeper.forecast.policy.worth import Field, Option
from rollkeeper.forecast.tactics import PLAIN, STAND

SHRUGGED = 0.4
MOST_KEPT = 1_024
"""Of the menus of one playbook."""


class Sides(Generic[C]):
    """The fight as one creature has it at one moment. `friends` and `enemies` are those who stand."""

    def __init__(self, actor: C) -> None:
        self.actor = actor
        self.friends: list[C] = []
        self.enemies: list[C] = []
        self.fallen: list[C] = []


class _Moment(NamedTuple):
    """All of a fight that a ranking depends on. `forms` are the effects that open plays to the actor."""

    field: Field
    forms: tuple[Effect, ...]
    troubles: tuple[tuple[str, Hashable], ...]
    has_fallen: bool


class _Menu(NamedTuple, Generic[C, R]):
    """A ranking, the `prices` in it but for the turn's points, and its order for each purse that has come up."""

    ranking: Ranking[C, R]
    pools: tuple[str, ...]
    prices: tuple[Price, ...]
    orders: dict[tuple[int, tuple[bool, ...]], list[Option]]


@lru_cache(maxsize=64)
def _menus_of(_playbook: Playbook[C, R], *_wishes: Hashable) -> dict[_Moment, _Menu[C, R]]:
    """Those who have the same plays, and want the same of them, share their menus."""
    return {}


class Player(Generic[C, R]):
    def __init__(self, tactics: StyledTactics[C, R], start: State[C, R], creature: C) -> None:
        self.style, self.creature, self.chosen = tactics.style, creature, tactics.chosen.of(creature.foe)
        everyone = [each for each in start.creatures.values() if each.name != creature.name and not owner_of(each)]
        self._enemies = [each for each in everyone if are_opposed(creature, each)]
        theirs = tactics.chosen.of(not creature.foe)
        allies = [each for each in everyone if are_allied(creature, each)] or [creature]
        ally = middle([each for each in allies if self.style.is_partner(creature, each)] or allies)
        self.preferences = [each for each in preferences_of(self.style.actions, creature).values() if each]
        self._ordered = frozenset(tactics.riders_ordered(creature))
        preferred = self._ordered.union(key for each in self.preferences for key in each.keys or [each.title])
        recovers = PLAIN not in theirs or STAND in theirs
        casts = casts_of(self.style, start, creature, self._enemies, ally, recovers=recovers)
        cast = typical(list(casts.values()))
        self._resisting = {name: its for name, its in casts.items() if its != cast and self.style.may_resist(its.foil)}
        self.playbook = playbook_of(cast, preferred)
        self._has_kit = getattr(creature, "kit", None) is not None
        """One with none does only what it prefers, and else fights plainly."""
        declined = tuple(each for each in sheet_of(creature).offers if each[1] == "never")
        self._menus = _menus_of(self.playbook, self.chosen, tuple(self.preferences), declined)
        self._sorts: dict[str, tuple[bool, bool]] = {}

    def holds_back(self, play: Play) -> bool:
        order, edition = self.style.actions.standing_order, self.playbook.edition
        is_declined = any(order(self.creature, edition[key].label) == "never" for key in play.riders)
        return is_declined or not self.chosen.isdisjoint(play.held_by)

    def prepared(self) -> C:
        """With the standing orders that it fights by. Those that its owner gave stand, unless a tactic holds back."""
        creature, preferred = self.creature, {key for each in self.preferences for key in each.keys}
        for offer in self.playbook.offers:
            is_wanted = offer.reason is None or not preferred.isdisjoint(offer.keys)
            if not self.chosen.isdisjoint(offer.held_by):
                creature = with_order(creature, offer.label, "never")
            elif is_wanted and self.style.actions.standing_order(creature, offer.label) == "ask":
                creature = with_order(creature, offer.label, "always")
        if (key := self.playbook.reaction) and (self._has_kit or key in preferred):
            creature = self.style.with_reaction(creature, key, () if key in preferred else self._enemies) or creature
        return creature if creature is self.creature else equipped(self.style.game, self.playbook.edition, creature)

    def worth_aiming_at(self, play: Play, enemies: list[C]) -> list[C]:
        """Without those who would shrug off most of its harm. Anyone is worth an attack with a weapon."""
        if not self._resisting or play.action == ATTACK or play.harm <= 0:
            return enemies
        attempt, resisting = attempt_of(play), self._resisting
        return [
            e for e in enemies if e.name not in resisting or harm_of(resisting[e.name], attempt) > play.harm * SHRUGGED
        ]

    def place_of(self, play: Play) -> int:
        """In its order of preference. What it does not prefer comes after all that it does."""
        pick = self.playbook.attack_pick(play)
        fitting = (
            place
            for place, each in enumerate(self.preferences)
            if (each.title == pick if each.is_pick else not each.keys.isdisjoint(play.keys))
        )
        return next(fitting, len(self.preferences))

    @cached_property
    def draws(self) -> frozenset[str]:
        """The labels of its marks that make one enemy a better target for it than the others."""
        traces = (trace for play in self.playbook.plays for trace in play.traces)
        gainful = (t for t in traces if sum(t.outlook.soon) + sum(each.own for each in t.outlook.rounds) > 0)
        return frozenset(mark.label for trace in gainful for mark in trace.marks if FOIL in (mark.bearer, mark.source))

    @cached_property
    def _attack_points(self) -> int:
        attacks = (play for play in self.playbook.plays if play.action == ATTACK)
        return min((dict(play.price).get(self.style.turn_pool, 0) for play in attacks), default=0)

    def may_attack(self, actor: C) -> bool:
        """False where it is sure to have too few points."""
        is_cheaper = self.style.library.modifies("cost", actor)
        return self.style.spare(actor, self.chosen) >= (1 if is_cheaper else self._attack_points)

    def is_worth_a_command(self, owner: "Player[C, R]", commander: C) -> bool:
        """It is, for a point that its owner's attacks would leave over, or if its own are the better buy."""
        points = max(1, owner._attack_points)
        return bool(self.style.spare(commander, owner.chosen) % points) or self._rate > owner._rate

    @cached_property
    def _rate(self) -> float:
        plays = (play for play in self.playbook.plays if play.price and not play.price[1:] and not play.objection)
        return max((play.harm / play.price[0][1] for play in plays), default=0)

    def options(self, sides: Sides[C]) -> list[Option]:
        """Those that it can pay for and that are worth something, best first."""
        actor, actions = sides.actor, self.style.actions
        if not sides.enemies:
            return []
        moment = self._moment(sides)
        if (menu := self._menus.get(moment)) is None:
            if len(self._menus) >= MOST_KEPT:
                self._menus.clear()
            menu = self._menus[moment] = self._menu(moment)
        left = {pool: actions.left(actor, pool) for pool in menu.pools}
        can_pay = tuple([all(amount <= left[pool] for pool, amount in price) for price in menu.prices])
        purse = self.style.spare(actor, self.chosen), can_pay
        if (order := menu.orders.get(purse)) is None:
            order = menu.orders[purse] = self._in_order(menu, *purse)
        return order

    def _moment(self, sides: Sides[C]) -> _Moment:
        actor, friends, damage = sides.actor, sides.friends, self.playbook.damage
        dealt = damage[ACTOR] + damage[ALLY] * (len(friends) - 1)
        to_win = sum([each.hp for each in sides.enemies]) / dealt
        to_lose = sum([each.hp for each in friends]) / (damage[FOIL] * len(sides.enemies))
        rounds = max(0, round(min(LONGEST_VIEW, to_win, to_lose + 1)))
        forms = tuple([_as_rehearsed(each, ACTOR) for each in actor.effects if self._sort_of(actor, each)[0]])
        troubles = dict.fromkeys((ACTOR, each) for each in self.troubles(actor))
        for friend in friends:
            if friend is not actor:
                troubles |= dict.fromkeys((ALLY, each) for each in self.troubles(friend))
        return _Moment(Field(len(friends), len(sides.enemies), rounds), forms, tuple(troubles), bool(sides.fallen))

    def troubles(self, creature: C) -> Iterator[Hashable]:
        """Its harmful effects and its ailments, as they are rehearsed."""
        for effect in creature.effects:
            if self._sort_of(creature, effect)[1]:
                yield _as_rehearsed(effect, FOIL, timed=effect.timer is not None and effect.timer.rounds < 2)
        yield from self.style.ailments(creature).values()

    def _sort_of(self, bearer: C, effect: Effect) -> tuple[bool, bool]:
        """Whether an effect of this label may open plays, and whether it is harmful."""
        if (sort := self._sorts.get(effect.label)) is None:
            ability, tags = self.playbook.edition.borne(effect.label), self.style.library.tags_of(bearer, effect)
            is_form = ability is not None and bool(ability.grants) and "anchors" not in tags
            is_form = is_form or effect.label in self.playbook.boosts
            is_harmful = "harmful" in tags or (
                ability is not None and ability.kind == "condition" and not ability.entry
            )
            sort = self._sorts[effect.label] = is_form, is_harmful and "quiet" not in tags
        return sort

    def _menu(self, moment: _Moment) -> _Menu[C, R]:
        playbook = self.playbook
        forms = [playbook.in_form(each) for each in moment.forms]
        barred = frozenset[str]().union(*(form.barred for form in forms))
        plays = [play for play in playbook.plays if barred.isdisjoint(play.keys)]
        plays += [play for form in forms for play in form.opened]
        plays = [*plays, *playbook.rescues] if moment.has_fallen else [each for each in plays if not each.raises]
        plays += [play for trouble in moment.troubles for play in playbook.remedies(*trouble)]
        if moment.field.friends == 1:
            plays = [each for each in plays if each.aim != "ally"]
        allowed = [each for each in plays if not self.holds_back(each)]
        ranking = Ranking(playbook, allowed, moment.field, sum(form.boost for form in forms))
        prices = tuple(dict.fromkeys(filter(None, (self._beside_the_turn(each.play) for each in ranking.options))))
        return _Menu(ranking, tuple(dict.fromkeys(pool for price in prices for pool, _ in price)), prices, {})

    def _beside_the_turn(self, play: Play) -> Price:
        return tuple([each for each in play.price if each[0] != self.style.turn_pool])

    def _in_order(self, menu: _Menu[C, R], spare: int, can_pay: tuple[bool, ...]) -> list[Option]:
        too_dear = {price for price, is_met in zip(menu.prices, can_pay, strict=True) if not is_met}
        options = (each for each in menu.ranking.options if self._beside_the_turn(each.play) not in too_dear)
        ranked = menu.ranking.in_order(options, spare)
        if self._ordered:
            ranked = self._with_ordered_riders(ranked)
        wanted = [(self.place_of(option.play), urgency, option) for urgency, option in ranked]
        return [
            option
            for place, urgency, option in sorted(wanted, key=lambda each: each[0])
            if place < len(self.preferences) or (self._has_kit and urgency is not Urgency.POINTLESS)
        ]

    def _with_ordered_riders(self, ranked: list[tuple[Urgency, Option]]) -> list[tuple[Urgency, Option]]:
        """The attacks that have them go before any other attack, and before nothing else."""
        first = next((place for place, (_, each) in enumerate(ranked) if each.play.action == ATTACK), len(ranked))
        ordered = [each for _, each in ranked if each.play.action == ATTACK and self._ordered & set(each.play.riders)]
        return [*ranked[:first], *((Urgency.USUAL, each) for each in ordered), *ranked[first:]]


def _as_rehearsed(effect: Effect, source: str, *, timed: bool = False) -> Effect:
    """Without all that differs from one giving of it to the next."""
    timer = Timer(1, FOIL) if timed else None
    return Effect(
        effect.label,
        timer=timer,
        source=effect.source and source,
        tier=effect.tier,
        amount=effect.amount,
        pick=effect.pick,
    )
