"""The fields of an Ettes Eternal sheet, and of an effect."""

from typing import get_args

from rollkeeper.core import fields
from rollkeeper.core.abilities.effect_fields import effect_fields
from rollkeeper.core.amounts import read_damage
from rollkeeper.core.creature import Status
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import Field, items
from rollkeeper.core.pool_field import USES_LEFT
from rollkeeper.core.preference_field import PREFERS
from rollkeeper.core.sides import SIDE
from rollkeeper.core.words import LARGEST_NUMBER, key_of, listed, pick, plain_text, quoted
from rollkeeper.games.ettes import book_fields, gear
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.belongings.coins import read_coins
from rollkeeper.games.ettes.character import Perk, Persistent, StandingOrder
from rollkeeper.games.ettes.damage_types import TYPES, type_named
from rollkeeper.games.ettes.facts import FACTS
from rollkeeper.games.ettes.persistent import ENDED_BY
from rollkeeper.games.ettes.skills import ALIASES, SKILLS, TIERS, TOP_LEVEL, skill_named
from rollkeeper.games.ettes.words.health import SIZES


def _skill_fields(help: str, low: int) -> list[Field]:
    return [
        fields.number(skill, help, low, 100)._replace(alias=ALIASES.get(skill, ""), groups=("skills", "abilities"))
        for skill in SKILLS
    ]


def _read_perks(text: str) -> tuple[Perk, ...]:
    parts = [item.partition(":") for item in items(text, "perks")]
    tiers = [TIERS.index(pick(tier, TIERS, "tier")) + 1 if tier else 1 for _, _, tier in parts]
    return tuple(Perk(plain_text(name, "A perk", 80), tier) for (name, _, _), tier in zip(parts, tiers, strict=True))


def _read_skills(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(skill_named(word) for word in items(text, "The list of skills", r",;|\s")))


def _known(name: str, help: str, known: list[str]) -> Field:
    """Any text will do, but one of the game's own is spelled as the game spells it."""

    def read(text: str) -> str:
        return next((each for each in known if key_of(each) == key_of(text)), plain_text(text, name, 80))

    return Field(name, help, read, tuple(known))


def _read_scopes(text: str) -> str:
    whole = [word for word in LIBRARY.vocabulary.rolls if word not in SKILLS]
    singular = {word[:-1]: word for word in whole} | {"all": "checks"}
    words = [singular.get(key_of(word), key_of(word)) for word in items(text, "The list")]
    return ",".join(word if word in whole else skill_named(word) for word in words)


def _read_extra_damage(text: str) -> str:
    dice = read_damage(text, type_named)
    return f"{dice.expression.text} {dice.default}".strip()


def read_persistent(text: str) -> Persistent:
    dice = read_damage(text, type_named)
    kinds = {dice.default, *dice.types.values()} - {""}
    if len(kinds) != 1 or not kinds <= ENDED_BY.keys():
        raise Refusal(f"Persistent damage has one type ({listed(ENDED_BY, 'or')}), unlike {quoted(text)}. Give it so.")
    return Persistent(kinds.pop(), dice.expression.text)


def _read_all_persistent(text: str) -> tuple[Persistent, ...]:
    return tuple({each.type: each for each in map(read_persistent, items(text, "persistent"))}.values())


FIELDS = (
    fields.text("class", "Its class, which gives the hit die.", FACTS.classes),
    gear.HIT_DIE._replace(headings=("hit dice",)),
    fields.number("level", "Its level in its primary class.", 1, TOP_LEVEL),
    fields.text("secondary_class", "A second class, which adds no HP.", FACTS.classes),
    fields.number("secondary_level", "Its level in that class.", 0, TOP_LEVEL),
    *_skill_fields("A skill: 30 if not given, or 10 for a foe.", 1),
    Field("class_skills", "Its eight class skills, which a minor point cannot raise.", _read_skills, list_of="phrases"),
    fields.number("major_points", "Its unspent skill points for any skill.", 0, 1000),
    fields.number("minor_points", "Its unspent skill points for other skills than its class's.", 0, 1000),
    fields.fixed_maximum("max_hp", "A fixed maximum or dice for one, for a quick foe; auto goes back to the rule."),
    fields.numbers("hit_rolls", "One roll for each level, for the house rule of rolled HP.", 1, 100)._replace(
        rolled=True
    ),
    _known("ancestry", "Its ancestry. The skills are given with its bonus already in them.", list(FACTS.ancestries)),
    _known("background", "Its background, likewise.", list(FACTS.backgrounds)),
    Field(
        "perks",
        "Names, each with :TIER unless Apprentice. One a level, of a tier already reached.",
        _read_perks,
        list_of="phrases",
    ),
    *book_fields.FIELDS,
    fields.choice("size", "Its size.", SIZES),
    fields.text("senses", "Any senses beyond a human's."),
    fields.number("speed", "Hexes in one move.", 0, 1000),
    fields.text(
        "weapon",
        "One or more, the usual one first: a name, a die, or sling: d6 ranged 8. Runes follow a +.",
        FACTS.weapon,
        2000,
    )._replace(list_of="phrases"),
    fields.text(
        "armor",
        "A name with any material and runes (light mithril + mobility 2), a flat number, or none.",
        FACTS.armor,
        400,
    ),
    fields.text("shield", "A name, a flat number, or none. Runes follow a +.", FACTS.shield, 400),
    fields.text("items", "What is in its pack, such as 2 healing potions, rope, a silver key.", longest=4000)._replace(
        list_of="phrases", headings=("inventory",)
    ),
    Field("coins", "Its money, such as 5g 20s.", read_coins, headings=("money",)),
    *(
        fields.number(
            f"resist_{kind}", "What comes off damage of that type. Below 0 it is a weakness.", -LARGEST_NUMBER
        )
        for kind in TYPES
    ),
    fields.choice("reaction", "Its standing order when attacked.", get_args(StandingOrder)),
    fields.number("max_ap", "Action Points in a turn.", 0, 100),
    fields.number("max_rp", "Reaction Points in a round.", 0, 100),
    fields.flag("uses_flow", "Whether it has Flow."),
    fields.number("legendary_actions", "A boss's legendary actions in a round.", 0, 100),
    fields.number("legendary_resistances", "A boss's legendary resistances in a fight.", 0, 100),
    SIDE,
    PREFERS,
    fields.text("notes", "Traits, features, spells, or anything else.", longest=2000),
    fields.number("hp", "Its HP now.", override=True),
    fields.choice("status", "Its state now.", get_args(Status), override=True),
    fields.number("temp_hp", "Its temporary HP now.", override=True),
    USES_LEFT,
    fields.number("mana", "Its mana now. One whose class gives none then has a pool of that size.", override=True),
    fields.number("death_successes", "Its death saves so far.", 0, 2, override=True),
    fields.number("death_rolls_left", "The death saves that it has left.", 0, 100, override=True),
    *(fields.number(pool, "Its points now.", 0, 100, override=True) for pool in ("ap", "rp", "flow")),
    *(
        fields.number(f"legendary_{what}_left", "What a boss has left now.", 0, 100, override=True)
        for what in ("actions", "resistances")
    ),
    Field("persistent", "Its persistent damage now, such as 1d6 fire, or none.", _read_all_persistent, override=True),
    fields.flag("treated", "Whether it has had today's Applied Healing.", override=True),
    fields.flag("first_aided", "Whether it has had today's first aid.", override=True),
)

EFFECT_FIELDS = effect_fields(LIBRARY, _read_scopes, _read_extra_damage)
