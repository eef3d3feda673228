"""Combat, "Reach", "Threat Range" and "Ganging Up": how far a blow carries, and who has whom within it."""

from functools import lru_cache
from typing import cast

from msgspec.structs import replace

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.in_force import Total
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.board.gaps import Gap
from rollkeeper.core.board.spacing import Banding, Spacing
from rollkeeper.core.sides import are_allied
from rollkeeper.games.ettes import attacks
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character, Weapon
from rollkeeper.games.ettes.weapon_categories import category_of, hands_of
from rollkeeper.games.ettes.words.health import SIZES

_MEDIUM = SIZES.index("medium")
_TWO_HANDED_POLEARM = 2


def reach_with(character: Character, weapon: Weapon | None, target: Character | None = None) -> Total:
    """1 hex and 1 more for each size above Medium, or a two-handed polearm's 2. With no weapon, its own arm's."""
    is_long = weapon is not None and category_of(weapon) == "polearm" and hands_of(weapon) == 2
    usual = max(_TWO_HANDED_POLEARM if is_long else 1, 1 + character.size - _MEDIUM)
    # A preview asks this of every foe, and most have no ability that bears on it.
    stats = LIBRARY.in_force(character).modifiers["own"]
    is_shortened = target is not None and "threat" in LIBRARY.in_force(target).modifiers["against"]
    if not ("reach" in stats or "threat" in stats or is_shortened):
        return Total(usual)
    weapons = (weapon,) if weapon else ()
    if character.sheet.weapons != weapons:
        character = replace(character, sheet=replace(character.sheet, weapons=weapons))
    own = LIBRARY.total("reach", usual, Circumstances(character))
    against = LIBRARY.total("threat", own.value, Circumstances(character, target))
    return Total(max(1, against.value), own.terms + against.terms)


def threat_range(who: Character, target: Character) -> int:
    """Ruling: 0 unless it is up and not helpless, and has a melee weapon or none, whatever its RP."""
    return _threat_range(LIBRARY.of(who), who, target)


@lru_cache(maxsize=1_024)
def _threat_range(_edition: Edition[Character], who: Character, target: Character) -> int:
    """A drag asks this of every foe at each hex that it passes."""
    may_be_helpless = "helpless" in LIBRARY.in_force(who).modifiers["own"]
    if who.status != "up" or (may_be_helpless and LIBRARY.why("helpless", Circumstances(who))):
        return 0
    weapon = attacks.melee_weapon(who)
    is_armed = not who.sheet.weapons or weapon in who.sheet.weapons or weapon.name == attacks.NATURAL
    return reach_with(who, weapon, target).value if is_armed else 0


def threatens(board: Spacing, name: str, other: str) -> bool:
    if (apart := board.apart(name, other)) is None:
        return False
    who, target = cast(Character, board.creatures[name]), cast(Character, board.creatures[other])
    gap, hexes = Gap(apart, banded=isinstance(board, Banding)), threat_range(who, target)
    return hexes > 0 and gap.is_within_reach(hexes) and board.sees(name, other)


def threatening_allies(board: Spacing, name: str, target: str) -> list[str]:
    """Those with whom an attacker gangs up. Nobody does on one of their own side.

    Ruling: one whom the players cannot see helps only an attacker who is unseen too, or the bonus would tell of it.
    For the same reason, none of the party threatens across fog.
    """
    attacker, is_seen = board.creatures[name], board.is_in_view(name)
    if are_allied(board.creatures[target], attacker):
        return []
    everyone = dict.values(cast("dict[str, Character]", board.creatures))
    side = (each.name for each in everyone if are_allied(each, attacker) and each.name != name)
    gang = [each for each in side if threatens(board, each, target)]
    if not (is_seen and gang):
        return gang
    seen = [each for each in gang if board.is_in_view(each)]
    if isinstance(board, Banding):
        return seen
    known, ends = board.map if attacker.foe else board.map.as_known, board.footprint(target)
    return [each for each in seen if any(known.has_sight(a, b) for a in board.footprint(each) for b in ends)]
