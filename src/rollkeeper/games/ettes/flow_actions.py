"""Flow System, "Flow Actions": which a sheet's weapons give, and when one may be used."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.entries import Ability
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Code
from rollkeeper.core.legality import Objection
from rollkeeper.games.ettes import attacks, proficiencies
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character, Sheet, Weapon
from rollkeeper.games.ettes.skills import TIERS, tier
from rollkeeper.games.ettes.weapon_categories import CATEGORIES, HANDS, RANGED_CATEGORIES, category_of, hands_of
from rollkeeper.games.ettes.words.attacks import FlowActionFacts, TierBonusFacts

CARRIED = "carried"
"""The note on a talent that a weapon on the sheet gives. One without it is lent."""
_GLOBAL = ("power_strike", "guaranteed_critical", "perfect_defense", "deflection")
_EVERYONE = "special-actions"
_OF_WEAPONS = (*CATEGORIES, *HANDS.values())


def _groups_of(weapon: Weapon) -> set[str]:
    return {category_of(weapon), HANDS.get(hands_of(weapon), "")} - {""}


def keys_given(edition: Edition[Character], sheet: Sheet) -> Iterator[str]:
    """What everyone has, and the Flow Actions, the tier bonuses and the properties of a sheet's weapons and shield."""
    if not edition.with_book:
        return
    yield from _keys_by_group(edition).get(_EVERYONE, ())
    weapons = sheet.weapons or (attacks.UNARMED,)
    groups = {(group, weapon.kind) for weapon in weapons for group in _groups_of(weapon)}
    for group, kind in sorted(groups | ({("shield", "melee")} if sheet.shield else set())):
        for key in _keys_by_group(edition).get(group, ()):
            facts = edition.book[key].facts
            if isinstance(facts, FlowActionFacts) and sheet.uses_flow and facts.only in ("", kind):
                yield key
            if isinstance(facts, TierBonusFacts) and TIERS.index(facts.tier) < tier(sheet.level):
                yield key
            if not isinstance(facts, FlowActionFacts | TierBonusFacts):
                yield key


def teachable(character: Character) -> list[str]:
    """The Flow Actions of the categories with which it is proficient, those of its first weapon first."""
    edition, held = LIBRARY.of(character), category_of(attacks.first_weapon(character))
    known = sorted((each for each in CATEGORIES if proficiencies.has(character, each)), key=lambda each: each != held)
    keys = (key for category in known for key in _keys_by_group(edition).get(category, ()))
    return [key for key in keys if edition.book.headings[key].kind == "flow_action"]


@lru_cache(maxsize=32)
def _keys_by_group(edition: Edition[Character]) -> Mapping[str, list[str]]:
    """The book has a file for each group, so that only homebrew has to be read to be placed."""
    book = edition.book
    found: dict[str, list[str]] = {}
    for key in book.keys_of("flow_action", "tier_bonus", "ability"):
        folder, _, name = book.headings[key].file.removesuffix(".toml").rpartition("/")
        if book.headings[key].file in edition.homebrew:
            found.setdefault(str(book.table_of(key).get("category")), []).append(key)
        elif folder.endswith("weapons") or name == _EVERYONE:
            found.setdefault(name, []).append(key)
    return found


def objections(ability: Ability[Character], now: Circumstances[Character], carrier: Effect) -> Iterator[Objection]:
    """What stands against a Flow Action beside its own data. Ruling: none goes with a Reaction Attack."""
    me = now.me
    facts = LIBRARY.of(me).book[ability.entry].facts if ability.entry else None
    is_flow_action = isinstance(facts, FlowActionFacts) and "flow" in ability.cost
    if not (is_flow_action or (ability.key in _GLOBAL and attacks.by_the_book(me))):
        return
    if term := LIBRARY.why("no_flow_actions", now):
        yield Objection(f"{me.name} can use no Flow Action, for {term.label}.", secret=term.secret)
    if "action:reaction_attack" in now.tags and not LIBRARY.why("flow_on_reactions", Circumstances(me)):
        yield Objection(f"{ability.name} is a Flow Action, and none goes with a Reaction Attack.")
    if not isinstance(facts, FlowActionFacts):
        return
    if ability.kind == "rider" and "harmless" in now.tags:
        yield Objection(f"{ability.name} goes only with an attack that deals damage. Leave it out.", Code.IMPOSSIBLE)
    if ability.moment and "fighting" not in now.tags and ability.key not in now.extras.waiting:
        yield Objection(f"{ability.name} would be free outside a fight, and so is not offered there.")
    if ability.kind == "action" and "fighting" in now.tags and not {"own_turn", "any_turn"} & now.tags:
        yield Objection(f"{ability.name} is for one's own turn, and it is not {me.name}'s.")
    if kept_to := next((note for note in carrier.notes if note.startswith("weapon:")), None):
        if not any(kept_to in tags for tags in _in_use(now)):
            yield Objection(f"{ability.name} needs a weapon of the {kept_to.partition(':')[2].title()} category.")
    elif facts.category == "shield" and not (me.sheet.shield and proficiencies.has(me, "shields")):
        yield Objection(f"{ability.name} needs a shield, and proficiency with it.")
    if facts.category in _OF_WEAPONS and (needed := _weapon_needed(facts, now, carrier)):
        yield Objection(f"{ability.name} needs {needed}.")


def _in_use(now: Circumstances[Character]) -> list[set[str]]:
    """The tags of the attack's weapon or, where there is no attack, of each that could serve."""
    if "attack" in now.tags:
        return [set(now.tags)]
    return [set(attacks.weapon_tags(now.me, weapon)) for weapon in now.me.sheet.weapons or (attacks.UNARMED,)]


def _weapon_needed(facts: FlowActionFacts, now: Circumstances[Character], carrier: Effect) -> str:
    """What it lacks, if anything. One that is lent goes with any weapon or, if another lent it, any of its kind."""
    if attacks.natural_weapon(now.me):
        return f"a weapon, and {now.me.name} has only natural ones"
    in_use = _in_use(now)
    kind = facts.only or ("ranged" if facts.category in RANGED_CATEGORIES else "melee")
    if CARRIED in carrier.notes:
        is_category = facts.category in CATEGORIES
        tags = {f"weapon:{facts.category}" if is_category else facts.category, *filter(None, [facts.only])}
        words = f"of the {facts.category.title()} category" if is_category else f"that is {facts.category}"
        wanted = f"a {facts.only} weapon {words}".replace("  ", " ").replace("_", "-")
        return "" if any(tags <= each for each in in_use) else wanted
    if carrier.source and (facts.only or facts.category in CATEGORIES):
        return "" if any(kind in each for each in in_use) else f"a {kind} weapon"
    return "" if any("spell" not in each for each in in_use) else "a weapon"
