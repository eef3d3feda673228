"""Casting a spell."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Literal, TypeAlias

from msgspec.structs import replace

from rollkeeper.core.abilities.control import company
from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.entries import Ability, Step
from rollkeeper.core.abilities.finding import by_name_only, find_key, matching, names_of, plainly
from rollkeeper.core.abilities.resolution import Attempt, Resolution
from rollkeeper.core.actions import take
from rollkeeper.core.aimed_actions import needs_the_map, take_aimed, take_held
from rollkeeper.core.board.movement import answer_tags
from rollkeeper.core.board.spacing import is_spaced
from rollkeeper.core.catching import with_targets
from rollkeeper.core.command import Arg, Cost, Name, Result, command
from rollkeeper.core.commands.acting import At, Pick, Riders, Toward, attempt_at, picked_for, riders_named
from rollkeeper.core.commands.maps import TOPIC
from rollkeeper.core.commands.moving import Provoke
from rollkeeper.core.creature import shows
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.previews import PREVIEW_FIELDS, AimedAbility, abilities_of, previewed
from rollkeeper.core.targeting import with_those_beside
from rollkeeper.core.words import key_of, pick
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.commands.arguments import Adv, Dis, Mod, situation_of
from rollkeeper.games.ettes.defence import judge_intercept
from rollkeeper.games.ettes.magic.spell_craft import spell_area
from rollkeeper.games.ettes.magic.spells import Declared, class_tier, facts_of_spell, known_spells, mana, row_of
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.skills import TIERS
from rollkeeper.games.ettes.words.advancement import TierName
from rollkeeper.games.ettes.words.spell_entries import SpellFacts
from rollkeeper.games.ettes.words.spells import MANA

Heighten: TypeAlias = Annotated[TierName | None, Arg("A higher tier, for 1 mana a tier, where spells are heightened.")]
TYPE_SYNONYMS = {"cold": "ice", "lightning": "shock"}
"""The book has both words for each."""


@command(
    "cast",
    'cast Mira "thorn whip" Ogre',
    "Fighting",
    forcible=True,
    harms=True,
    dealer="name",
    headline=("cast",),
    players=("name", "spell", "targets", "heighten", "use", "pick", "mod", "adv", "dis", "at", "toward"),
    public=("cast", "level"),
)
def cast(
    scene: Play,
    name: Name,
    spell: Annotated[str, Arg("A spell that the caster knows.", words="spell", hint="A spell.")],
    targets: Annotated[tuple[str, ...], Arg("Its target, or all who are in its area.", "names")] = (),
    *,
    heighten: Heighten = None,
    riders: Riders = "",
    choice: Pick = None,
    at: At = None,
    toward: Toward = None,
    mod: Mod = 0,
    adv: Adv = False,
    dis: Dis = False,
    react: Annotated[
        Literal["none", "dodge", "parry", "block", "best", "ask"] | None,
        Arg("The targets' reaction, where spells may be dodged."),
    ] = None,
    intercept: Annotated[str | None, Arg("This ally reacts, and on a win takes the spell.", "name")] = None,
    provoke: Provoke = None,
    cost: Cost = None,
) -> Result:
    """Cast a spell: its AP and mana, the Spellcasting roll, and all that it does to its targets."""
    action, facts, attempt = scene.stretch(_named, name, spell, targets, choice, riders)
    is_by_hex = at is not None and not targets and action.target != "none" and not action.area
    if is_by_hex:
        attempt = with_targets(attempt, ())
    elif attempt.target is None and action.target != "none" and not action.area:
        raise Refusal(f"{action.name} needs a target. Name one.")
    targets = attempt.targets
    is_on_one = (is_by_hex or len(targets) == 1) and not action.area
    if react and scene.rules.dodge_spells == "off":
        raise Refusal(
            "A spell allows no Dodge, Parry or Block, unless the house rule Dodge spells is on.",
            typed="Leave out --react, or use rule dodge_spells on.",
        )
    if intercept and (len(targets) != 1 or action.area or intercept in (name, *targets)):
        raise Refusal("Only a spell on one creature can be intercepted, and by a third. Leave out the Intercept.")
    if intercept:
        judge_intercept(scene, name, targets[0], intercept)
    attempt = replace(
        attempt,
        cost=cost,
        tags=frozenset(["single"] if is_on_one else []) | answer_tags(provoke),
        details=Declared(situation_of("normal", mod, adv, dis), react, intercept, mana(scene[name])),
    )
    attempt = _heightened(scene, attempt, action, facts, heighten) if heighten else attempt
    if needs_the_map(scene, attempt, at, toward):
        return take_aimed(scene, attempt, spell_area(scene, attempt), at, toward)
    if is_spaced(scene) and "clustered" in action.tags:
        return take_held(scene, with_those_beside(scene, attempt))
    return take(scene, scene.game.with_those_caught(scene, attempt))


@command(
    "aim",
    'aim Mira "poison bloom" --at C4',
    TOPIC,
    reads=True,
    players=("name", "ability", "at", "toward", "use", "pick", "heighten"),
    public=PREVIEW_FIELDS,
)
def aim(
    scene: Play,
    name: Name,
    ability: AimedAbility,
    *,
    at: At = None,
    toward: Toward = None,
    riders: Riders = "",
    choice: Pick = None,
    heighten: Heighten = None,
) -> Result:
    """Say where an ability can be aimed, what it would cover and whom it would catch."""
    own = abilities_of(scene, name)
    attempt, area = own.planned(ability, choice, riders)
    if heighten:
        action = own.edition[attempt.action]
        if "cast" not in action.tags:
            raise Refusal(f"{action.name} is no spell, so it cannot be heightened.", typed="Leave out --heighten.")
        attempt = _heightened(scene, attempt, *_spell_named(scene, name, ability), heighten)
        area = spell_area(scene, attempt)
    given = {"at": at, "toward": toward, "use": riders, "pick": choice, "heighten": heighten}
    return previewed(own, ability, attempt, area, given)


def _named(
    scene: Play, name: str, word: str, targets: tuple[str, ...], choice: str | None, riders: str
) -> tuple[Ability[Character], SpellFacts, Attempt]:
    return *_spell_named(scene, name, word), casting_of(scene, name, word, targets, choice, riders)


def casting_of(scene: Play, name: str, word: str, targets: tuple[str, ...], choice: str | None, riders: str) -> Attempt:
    """A spell at its usual row, with its targets, its pick and its riders as they were typed."""
    action, facts = _spell_named(scene, name, word)
    choice = choice and _in_its_words(choice, TYPE_SYNONYMS | facts.synonyms)
    attempt = _attempt(scene, name, action, targets, choice, riders)
    return replace(attempt, tier=row_of(scene[name], facts, scene.rules))


def _in_its_words(choice: str, synonyms: Mapping[str, str]) -> str:
    return "+".join(synonyms.get(key_of(word)) or word for word in re.split("[,+]", choice))


def _asks_whom(ability: Ability[Character]) -> bool:
    return any(step.do == "name" for step in ability.all_steps())


def _statuses(scene: Play, patient: Character, choice: str) -> str:
    """Of those that the patient is seen to have."""
    seen = [each for each in patient.effects if shows(patient, each, scene.game.known_conditions)]
    harmful = [each.label for each in seen if "harmful" in LIBRARY.tags_of(patient, each)]
    if not (statuses := [*harmful, *(each.type for each in patient.persistent)]):
        raise Refusal(f"{patient.name} has no status to be rid of. Make no pick.", typed="Leave out --pick.")
    return ",".join(pick(word, statuses, f"status of {patient.name}") for word in choice.split("+"))


def _attempt(
    scene: Play, name: str, spell: Ability[Character], targets: tuple[str, ...], choice: str | None, riders: str
) -> Attempt:
    """A pick goes to the spell or, if that leaves nothing open, to its one rider that does.

    Names that are too many for the spell's targets are its pick, if it or such a rider asks for names.
    """
    edition, steps = LIBRARY.of(scene[name]), {step.do for step in spell.all_steps()}
    declared = riders_named(scene, name, riders)
    unpicked = [edition[key] for key in declared.riders if key not in dict(declared.chosen)]
    asking = [rider for rider in unpicked if rider.picks or _asks_whom(rider)]
    widens = any(each.stat == "targets" for key in declared.riders for each in edition[key].modifiers)
    if spell.target == "none":
        targets = tuple(each for each in targets if each != name)
    room = int(spell.target != "none")
    takes_names = choice is None and any(map(_asks_whom, [spell, *asking]))
    if takes_names and spell.target != "several" and not widens and targets[room:]:
        targets, choice = targets[:room], "+".join(targets[room:])
    attempt = attempt_at(scene, name, spell, targets, None, riders)
    if choice is not None and len(asking) > 1:
        asking = [rider for rider in asking if rider.picks] or asking
    if choice is not None and "store_spell" in steps:
        attempt = replace(attempt, pick=_spell_named(scene, name, choice)[0].key)
    elif choice is not None and "cleanse" in steps:
        attempt = replace(attempt, pick=_statuses(scene, scene[attempt.target or name], choice))
    elif choice is not None and len(asking) == 1 and not (spell.picks or "name" in steps):
        chosen = asking[0].key, picked_for(scene, name, None, asking[0], choice)
        attempt = replace(attempt, chosen=(*attempt.chosen, chosen))
    elif choice is not None:
        attempt = replace(attempt, pick=picked_for(scene, name, attempt.target, spell, choice))
    if targets or spell.target == "none":
        return attempt
    if any("random" in edition[key].tags for key in attempt.riders):
        searching = Resolution(name, None, spell.tags, Effect(spell.label), name)
        attempt = replace(attempt, target=next(iter(company(scene, searching, Step("each", among="enemies"))), None))
    elif ("hostile" not in spell.tags or "self" in spell.tags) and spell.target != "other" and not spell.area:
        attempt = replace(attempt, target=name)
    return attempt


def _spell_named(scene: Play, name: str, word: str) -> tuple[Ability[Character], SpellFacts]:
    """One that the caster knows or, for the legality check to refuse and the GM to allow, any of the book's."""
    edition = LIBRARY.of(scene[name])
    key = _key_meant(edition, tuple(known_spells(scene[name])), word)
    action, facts = edition.book.action(key), facts_of_spell(edition, key)
    if action is None or facts is None:
        raise Refusal(f"{edition.book.headings[key].name} has no action, so it cannot be cast. Correct it.")
    return action, facts


@lru_cache(maxsize=64)
def _key_meant(edition: Edition[Character], known_keys: tuple[str, ...], word: str) -> str:
    """Odds run a command once for each outcome, and the list of spells is long."""
    names = names_of(edition, edition.book.keys_of("spell"))
    if not edition.with_book and not matching(word, names):
        whole = LIBRARY.edition(with_book=True)
        names = names_of(whole, whole.book.keys_of("spell"))
        raise by_name_only(names[find_key(word, names, "spell")])
    known, is_whole = names_of(edition, known_keys), plainly(word) in map(plainly, names.values())
    if not matching(word, names):
        for heading in edition.book.headings.values():
            if plainly(heading.name) == plainly(word):
                raise Refusal(f"{heading.name} is no spell, so it is not cast.", typed="Type use in place of cast.")
    return find_key(word, known if matching(word, known) and not is_whole else known | names, "spell")


def _heightened(scene: Play, attempt: Attempt, action: Ability[Character], spell: SpellFacts, tier: str) -> Attempt:
    """Magic, "Heightened Spells": 1 mana for each tier, up to the caster's own."""
    caster, wanted = scene[attempt.actor], TIERS.index(tier) + 1
    if scene.rules.spell_scaling == "class_tier" or not spell.mana:
        raise Refusal(
            f"{action.name} follows {caster.name}'s class tier already, so heightening it would be useless.",
            typed="Leave out --heighten" + (", or use rule spell_scaling heightened." if spell.mana else "."),
        )
    if wanted < spell.mana:
        raise Refusal(f"{action.name} is of {spell.tier.capitalize()} tier, and cannot be cast lower. Name a higher.")
    if wanted > max(spell.mana, highest := class_tier(caster, spell)):
        scene.forbid(f"{caster.name} can heighten a spell to {TIERS[highest - 1].capitalize()} at most.")
    price = action.cost | {MANA: action.cost.get(MANA, 0) + wanted - spell.mana}
    return replace(attempt, tier=wanted, price=tuple(price.items()), tags=attempt.tags | {f"heightened:{tier}"})
