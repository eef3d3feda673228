"""A hit landing: immunity, resistance and armor, then temporary HP, then HP."""

from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.abilities.in_force import Term, Total, apply_stages
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.amounts import Damage, described, merged
from rollkeeper.core.creature import bears, without_foes_talents, without_secrets
from rollkeeper.core.deferred import defer
from rollkeeper.core.words import listed
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import GM_DETAIL, Dice
from rollkeeper.dice.readings import signed
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.damage_types import PHYSICAL, tags_of_type
from rollkeeper.games.ettes.house_rules import HouseRules

if TYPE_CHECKING:
    from rollkeeper.games.ettes import dying, health
else:
    defer(globals(), "rollkeeper.games.ettes", "dying health")


_A_WEAPONS = frozenset(("damage", "attack", "physical"))


class Hit(Struct, frozen=True):
    """Where damage comes from, with the points of DR and of resistance that it ignores."""

    tags: frozenset[str] = frozenset(["damage"])
    dealer: Character | None = None
    past_dr: int = 0
    past_resistance: int = 0

    def on(self, victim: Character, kind: str) -> Circumstances[Character]:
        """Those of one part. Ruling: what a weapon deals with no type is physical."""
        of_a_weapon = not kind and "attack" in self.tags and "spell" not in self.tags
        return Circumstances(victim, self.dealer, self.tags | (_A_WEAPONS if of_a_weapon else tags_of_type(kind)))


ANY_HIT, AN_ATTACK = Hit(), Hit(frozenset(("damage", "attack")))


class Reductions(NamedTuple):
    """What abilities change a hit by, and what resistance and armor then take off it."""

    changes: tuple[Term, ...]
    resisted: int
    stopped: int

    @property
    def in_all(self) -> int:
        return self.resisted + self.stopped - sum([term.amount for term in self.changes])


def _worn(character: Character) -> int:
    total = 0
    for piece in (character.sheet.armor, character.sheet.shield):
        if piece:
            total += piece.reduction + (character.tier - 1 if piece.grows else 0)
    return total


def _armor(character: Character, kind: str, hit: Hit) -> Total:
    if not (bears(character) or hit.dealer):
        return Total(_worn(character))
    return LIBRARY.total("dr", _worn(character), hit.on(character, kind))


def armor_of(character: Character) -> int:
    """What armor, a shield and Damage Reduction take off a weapon's hit."""
    return max(0, _armor(character, "", AN_ATTACK).value)


def resistance(character: Character, kind: str, hit: Hit = ANY_HIT) -> int:
    """Below 0 it is a weakness."""
    own = LIBRARY.number(f"resist_{kind}", dict(character.sheet.resists).get(kind, 0), character) if kind else 0
    if LIBRARY.modifies("resist", character):
        own = LIBRARY.total("resist", own, hit.on(character, kind)).value
    return max(0, own - hit.past_resistance) if own > 0 else own


def _changed(character: Character, parts: Damage, hit: Hit) -> tuple[Damage, tuple[Term, ...]]:
    """The parts after immunity and `damage_taken`. Ruling: what is added counts once a hit."""
    after, terms, added = [], list[Term](), set[object]()
    for kind, amount in parts:
        now = hit.on(character, kind)
        if amount and (cause := LIBRARY.why("immune", now)):
            total = Total(0, (Term(f"immune by {cause.label}", -amount, cause.secret),))
        else:
            found = [each for each in LIBRARY.applying("damage_taken", now) if amount and each not in added]
            added.update(each for each in found if each[0].add)
            total = apply_stages(amount, found, now, rounds_up=True)
        after.append((kind, total.value))
        terms += total.terms
    if (excess := -sum([amount for _, amount in after])) > 0:
        lowest = min(terms, key=lambda term: term.amount)
        terms[terms.index(lowest)] = replace(lowest, amount=lowest.amount + excess)
    return merged(tuple(after)) if terms else parts, tuple(terms)


def reductions(character: Character, parts: Damage, armored: Collection[str] | None, hit: Hit = ANY_HIT) -> Reductions:
    """Armor meets the `armored` types or, with None, every part.

    Rulings: armor comes off a hit once, and a weakness adds only to a part that deals something.
    """
    changes: tuple[Term, ...] = ()
    if hit.dealer or LIBRARY.modifies("immune", character) or LIBRARY.modifies("damage_taken", character):
        parts, changes = _changed(character, parts, hit)
    resisted, met = 0, []
    for kind, amount in parts:
        off = min(amount, resistance(character, kind, hit)) if amount else 0
        resisted += off
        if armored is None or kind in armored:
            met.append((_armor(character, kind, hit).value - hit.past_dr, amount - off))
    stopped = 0
    for armor, amount in sorted(met):
        stopped = max(stopped, min(armor, stopped + amount))
    return Reductions(changes, resisted, stopped)


def take_hit(
    character: Character, parts: Damage, rules: HouseRules, dice: Dice, *, attack: bool = False, own_turn: bool = False
) -> Character:
    """Ruling: armor meets all of an attack, and the physical parts of other damage."""
    return land(character, parts, None if attack else PHYSICAL, own_turn, rules, dice, AN_ATTACK if attack else ANY_HIT)


def land(
    character: Character,
    parts: Damage,
    armored: Collection[str] | None,
    own_turn: bool,
    rules: HouseRules,
    dice: Dice,
    hit: Hit = AN_ATTACK,
) -> Character:
    character, amount = absorb(character, parts, armored, hit, rules, dice)
    return fall(character, own_turn, rules, dice) if amount and not character.hp else character


def absorb(
    character: Character, parts: Damage, armored: Collection[str] | None, hit: Hit, rules: HouseRules, dice: Dice
) -> tuple[Character, int]:
    """The victim with the HP that are left, though not yet fallen, and the damage that got through."""
    if character.status == "dead":
        dice.announce(f"{character.name} is dead already.", character, kind=Happening.NOTE)
        return character, 0
    less = reductions(character, parts, armored, hit)
    spent = character.effects and LIBRARY.needed_for(
        character, partial(reductions, parts=parts, armored=armored, hit=hit)
    )
    through = sum([amount for _, amount in parts]) - less.in_all
    soaked = min(through, character.temp_hp)
    amount = through - soaked
    hp = max(0, character.hp - amount)
    if dice.logs:
        known = without_secrets(character)
        known_hit = replace(hit, dealer=hit.dealer and without_foes_talents(without_secrets(hit.dealer)))
        veiled = reductions(known, parts, armored, known_hit) != less
        terms = Total(0, less.changes).working()
        terms += _armor_working(character if veiled else known, parts, less.stopped, hit if veiled else known_hit)
        if less.resisted:
            terms += f"{signed(-less.resisted)} {'resisted' if less.resisted > 0 else 'weakness'}"
            terms += _resisted_by(character if veiled else known, parts, hit if veiled else known_hit)
        if soaked:
            terms += f" - {soaked} temporary HP"
        working = f"{described(parts)}{terms} = {amount}" if terms or parts[1:] else described(parts)
        dice.tell(
            Happening.HARM,
            f"{character.name} takes {working} (now {hp}/{character.max_hp} HP).",
            *(character, GM_DETAIL) if veiled else (character,),
            public=f"{character.name} is hit.",
            amount=amount,
        )
    character = replace(character, hp=hp, temp_hp=character.temp_hp - soaked)
    if spent:
        character = health.recompute(LIBRARY.after_use(character, spent, dice), rules, dice)
    return character, amount


def _resisted_by(character: Character, parts: Damage, hit: Hit) -> str:
    if character.kit is None:
        return ""
    asked = [(stat, kind) for kind, _ in parts if kind for stat in (f"resist_{kind}", "resist")]
    terms = (term for stat, kind in asked for term in LIBRARY.total(stat, 0, hit.on(character, kind)).terms)
    labels = dict.fromkeys(term.label for term in terms)
    return f" ({listed(labels)})" if labels else ""


def _armor_working(character: Character, parts: Damage, stopped: int, hit: Hit) -> str:
    if not stopped:
        return ""
    terms = dict.fromkeys(term for kind, _ in parts for term in _armor(character, kind, hit).terms)
    adding = ["armor"] if _worn(character) else []
    adding += [term.label for term in terms if term.amount > 0]
    lessening = [term.label for term in terms if term.amount < 0]
    ignored = f" (with {hit.past_dr} more ignored)" if hit.past_dr else ""
    return f" - {stopped} {listed(adding)}" + (f" less {listed(lessening)}" if lessening else "") + ignored


def fall(character: Character, own_turn: bool, rules: HouseRules, dice: Dice) -> Character:
    """What follows from damage that leaves someone at 0 HP."""
    if character.status == "up" and (cause := dying.kept_up_by(character)):
        with dice.because_of(cause.label, secret=cause.secret):
            dice.announce(f"{character.name} stays up at 0 HP.", character)
        return character
    character = _hurt_at_zero(character, rules, dice)
    return dying.death_save(character, rules, dice) if own_turn else character


def _hurt_at_zero(character: Character, rules: HouseRules, dice: Dice) -> Character:
    if character.status == "stable":
        return dying.start_dying(character, dice)
    if character.status != "dying":
        return dying.drop(character, rules, dice)
    saves = dying.hurt_while_dying(character.saves)
    if saves != character.saves:
        dice.say(f"{character.name} trades a success for one more roll: {dying.tally_of(saves)}.", character)
    return replace(character, saves=saves)
