"""Action Points, Reaction Points, Flow and a boss's legendary points."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Ability
from rollkeeper.core.abilities.in_force import Total, apply_stages
from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.board.gaps import UNLIMITED, Gap, Limit
from rollkeeper.core.claims import Price
from rollkeeper.core.deferred import defer
from rollkeeper.core.effects import Effect
from rollkeeper.core.legality import ActionRules, Objection, Points
from rollkeeper.core.stage import Stage
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import Dice
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.magic.spells import facts_of_spell, row_of
from rollkeeper.games.ettes.skills import modifier

if TYPE_CHECKING:
    from rollkeeper.games.ettes import ailments, attacks, flow_actions, reaching, targeting
else:
    defer(globals(), "rollkeeper.games.ettes", "ailments attacks flow_actions reaching targeting")


STARTING_FLOW = 2


def gets_no_bonus(character: Character, stat: str) -> bool:
    return LIBRARY.number(f"no_bonus_{stat}", 0, character) > 0


def per_turn(stat: str, base: int, character: Character) -> Total:
    """Its AP, its RP or its speed."""
    now = Circumstances(character)
    found = LIBRARY.applying(stat, now)
    if gets_no_bonus(character, stat):
        found = [each for each in found if apply_stages(base, [each], now).value <= base]
    return apply_stages(base, found, now, rounds_up=True)


def full_ap(character: Character) -> int:
    base = character.sheet.max_ap
    return max(0, per_turn("ap", base, character).value) if LIBRARY.modifies("ap", character) else base


def full_rp(character: Character) -> int:
    base = character.sheet.max_rp
    return max(0, per_turn("rp", base, character).value) if LIBRARY.modifies("rp", character) else base


def starting_rp(character: Character) -> int:
    full = full_rp(character)
    return max(0, LIBRARY.number("starting_rp", full, character)) if full else 0


def starting_flow(character: Character) -> int:
    return max(0, min(LIBRARY.number("starting_flow", STARTING_FLOW, character), flow_cap(character)))


def flow_cap(character: Character) -> int:
    if not character.sheet.uses_flow:
        return 0
    return max(0, LIBRARY.number("flow", modifier(max(character.skill("melee"), character.skill("ranged"))), character))


def gain_flow(character: Character, amount: int, reason: str, dice: Dice) -> Character:
    if amount <= 0 or not (cap := flow_cap(character)):
        return character
    flow = max(character.flow, min(cap, character.flow + amount))
    if dice.logs:
        capped = ", the most" if flow < character.flow + amount else ""
        line = f"{character.name} gains {amount} Flow for {reason} (now {flow}{capped})."
        dice.tell(Happening.GAIN, line, character, amount=amount)
    return replace(character, flow=flow)


def under_cap(before: Character, after: Character, dice: Dice) -> Character:
    """A cap that has fallen takes the Flow above it. Flow that the GM set above an unchanged one stays."""
    if not after.flow or (cap := flow_cap(after)) >= after.flow or cap >= flow_cap(before):
        return after
    dice.say(f"{after.name}'s Flow falls to {cap}, which is now the most.", after)
    return replace(after, flow=cap)


def decay_flow(character: Character, dice: Dice) -> Character:
    if not character.flow or "flow_state" in character.used:
        return character
    if (flow := max(0, character.flow - LIBRARY.number("flow_decay", 1, character))) >= character.flow:
        return character
    dice.say(f"{character.name}'s Flow falls to {flow}.", character)
    return replace(character, flow=flow)


def points_left(character: Character) -> str:
    return f"{character.ap} AP, {character.rp} RP, {character.flow} Flow"


class EttesActions(ActionRules[Character, HouseRules]):
    points = {  # noqa: RUF012
        "ap": Points("AP", of_turn=True, renew=True),
        "rp": Points("RP", renew=True),
        "flow": Points("Flow"),
        "legendary_actions": Points("legendary action", renew=True),
        "legendary_resistances": Points("legendary resistance"),
    }

    unasked_offers = ("intercept",)
    checking_steps = ("escape", "first_aid")
    refusing_steps = (
        "advance",
        "conduct",
        "cut_in",
        "lend",
        "line_up",
        "only_off_the_map",
        "reach",
        "refuse",
        "release_spell",
        "sacrifice",
        "shake_off",
        "summon",
        "take_up_loose",
    )
    refusing_by_place = ("move", "only_inside", "swap", "tumble")

    def points_left(self, creature: Character, key: str, *, own_turn: bool) -> int:
        left: int = getattr(creature, key)
        return left

    def spend(self, creature: Character, price: Price, what: str, rules: HouseRules, dice: Dice) -> Character:
        """No pool goes below 0, even when the GM forces the action."""
        creature = replace(creature, **{key: max(0, getattr(creature, key) - amount) for key, amount in price})
        if dice.logs:
            first = price[0][0]
            left = getattr(creature, first) if first.startswith("legendary") else points_left(creature)
            line = f"{creature.name} spends {self.worded(price)} on {what} ({left} left)."
            dice.tell(Happening.PAYMENT, line, creature)
        return creature

    def shift(self, creature: Character, key: str, amount: int, reason: str, dice: Dice) -> Character:
        """Nobody gains points of a kind that a condition has taken away."""
        if key == "flow" and amount > 0:
            return gain_flow(creature, amount, reason, dice)
        is_lost = key in ("ap", "rp") and (
            gets_no_bonus(creature, key) or not (full_ap if key == "ap" else full_rp)(creature)
        )
        before: int = getattr(creature, key)
        after = max(0, before + amount)
        if after == before or (is_lost and amount > 0):
            return creature
        change = f"{'gains' if amount > 0 else 'loses'} {self.worded(((key, abs(after - before)),))}"
        dice.tell(Happening.GAIN, f"{creature.name} {change}: {reason}.", creature, amount=after - before)
        return replace(creature, **{key: after})

    def summary(self, creature: Character) -> str:
        boss = f", and legendary actions: {creature.legendary_actions}" if creature.sheet.legendary_actions else ""
        return points_left(creature) + boss

    def tags_of(self, actor: Character, attempt: Attempt, ability: Ability[Character]) -> frozenset[str]:
        if ability.key == "shake_off" and (kind := attempt.pick or next(iter(self.picks(actor, None, ability)), "")):
            return attempt.tags | {f"type:{kind}"}
        if "attack" not in ability.tags:
            return attempt.tags
        return attempt.tags.union(attacks.weapon_tags(actor, attacks.weapon_of(actor, attempt)))

    def reach(self, creature: Character, other: Character) -> int:
        return reaching.reach_with(creature, attacks.melee_weapon(creature), other).value

    def as_placed(self, scene: Stage[Character, HouseRules], attempt: Attempt) -> Attempt:
        ability = LIBRARY.of(scene[attempt.actor])[attempt.action]
        if attempt.target is None and "sweeping" in ability.tags:
            return targeting.with_all_in_reach(scene, attempt, ability, self.limit_of)
        return targeting.as_thrown(scene, attempt) if "attack" in ability.tags else attempt

    def gap_for(self, scene: Stage[Character, HouseRules], attempt: Attempt, target: str) -> Gap | None:
        """A distance that the GM has given stands in place of the map's, and then sight is the GM's to judge too."""
        if (gap := super().gap_for(scene, attempt, target)) is None:
            return None
        if (hexes := attacks.declaration_of(attempt).hexes) and not (
            scene.by_player and (hexes == gap.hexes or gap.in_fog)
        ):
            gap = Gap(hexes)
        return gap if gap.in_fog else gap._replace(tags=targeting.tags_of_places(scene, attempt, target, gap))

    def limit_of(self, ability: Ability[Character], attempt: Attempt, now: Circumstances[Character]) -> Limit:
        """Ruling: a spell on oneself takes along only those in reach. A rider may free an action of its range."""
        is_unlisted = "unlisted" in ability.tags and "attack" not in ability.tags
        if ability.range or ability.area or "in_sight" in ability.tags or ability.tags & {"spell", "self"} == {"spell"}:
            limit = super().limit_of(ability, attempt, now)
        else:
            limit = targeting.limit_by_arm_or_weapon(ability, attempt, now)
        if ability.modifiers and LIBRARY.why("needs_no_sight", now):
            limit = limit._replace(needs_sight=False)
        is_freed = "anywhere" in now.tags - ability.tags
        return UNLIMITED if is_freed or (not ability.range and (is_unlisted or "anywhere" in ability.tags)) else limit

    def usual_tier(self, actor: Character, ability: Ability[Character], rules: HouseRules) -> int:
        spell = facts_of_spell(LIBRARY.of(actor), ability.key) if "spell" in ability.tags and ability.entry else None
        return row_of(actor, spell, rules) if spell else 0

    def objections_to(
        self, ability: Ability[Character], now: Circumstances[Character], carrier: Effect
    ) -> Iterator[Objection]:
        if now.me.kit:
            yield from flow_actions.objections(ability, now, carrier)
        yield from super().objections_to(ability, now, carrier)

    def picks(self, actor: Character, target: Character | None, ability: Ability[Character]) -> Sequence[str]:
        if "attack" in ability.tags and "harmless" not in ability.tags:
            return [weapon.name for weapon in attacks.weapons_for(actor, ability.tags)]
        if any(step.do == "shake_off" for step in ability.steps):
            return [each.type for each in (target or actor).persistent]
        if any(step.do == "conduct" for step in ability.steps):
            return flow_actions.teachable(actor)
        if ability.picks and ability.entry and (actor.effects or actor.persistent):
            return [*ability.picks, *ailments.to_pick(actor, ability)]
        return ability.picks


ACTIONS = EttesActions(LIBRARY)
