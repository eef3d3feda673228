"""Guided creation, and perks."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec.structs import replace

from rollkeeper.core.command import Arg, Name, Result, command
from rollkeeper.core.commands.roster import TOPIC, Fields, enrol, new_names
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import LONGEST_LIST, NO_FIELDS, Values, items, read_fields
from rollkeeper.core.kits import equipped
from rollkeeper.core.scene import Scene
from rollkeeper.core.words import fold, listed, pick, plain_text
from rollkeeper.dice.live import LiveDice
from rollkeeper.dice.protocol import Purpose
from rollkeeper.games.ettes import creation, gear, sheets
from rollkeeper.games.ettes.character import Character, Perk, Sheet
from rollkeeper.games.ettes.facts import FACTS
from rollkeeper.games.ettes.features.summoning import why_not_as_character
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.skills import SKILLS, TIERS, UNTRAINED, skill_named


@command("create", "create Runa --class druid --ancestry Elf", TOPIC, forcible=True)
def create(
    scene: Play,
    name: Annotated[str, Arg("The character's name, in double quotes if it has spaces.")],
    fields: Fields = NO_FIELDS,
    *,
    class_: Annotated[str | None, Arg("Its class.", flag="class", words="class")] = None,
    skills: Annotated[str, Arg("Up to eight class skills, the one for the highest roll first.", words="skill")] = "",
    ancestry: Annotated[str | None, Arg("Its ancestry.", words="ancestry")] = None,
    ancestry_skill: Annotated[str | None, Arg("The skill that a Human raises.", words="skill")] = None,
    background: Annotated[str | None, Arg("Its background.", words="background")] = None,
    background_skill: Annotated[str | None, Arg("The skill that its background raises.", words="skill")] = None,
    perk: Annotated[str | None, Arg("The name of its first perk.")] = None,
) -> Result:
    """Make a character by the book, step by step. It asks for each choice not given, or can make the rest."""
    [name] = new_names(scene, name, None)
    values = read_fields(fields, scene.game.fields)
    if given := [skill for skill in SKILLS if skill in values]:
        raise Refusal(f"Creation rolls the skills, so leave out {listed(given)}.", typed="To type in a sheet, use add.")
    flags = {"class": class_, "ancestry": ancestry, "background": background, "perks": perk and (_perk(perk, 1),)}
    if twice := [key for key, value in flags.items() if value and key in values]:
        raise Refusal(f"{twice[0]} is given twice. Keep one.")
    values |= {key: value for key, value in flags.items() if value}
    picked = _class_skills(skills)
    _settle_origin(values, "ancestry", FACTS.ancestries, ancestry_skill)
    _settle_origin(values, "background", FACTS.backgrounds, background_skill)
    _check_early(scene, name, values)

    who, dice = Character(name, Sheet(), 0, 0), scene.dice
    if "class" not in values:
        classes = {each: f"d{gear.CLASSES.find(scene, each)[1]['hit_die']}" for each in gear.CLASSES.entries(scene)}
        values["class"] = creation.choose_named(who, "class", classes, "fighter", dice)
    scores = creation.class_skills(who, fold(values["class"]), picked, dice)
    values.setdefault("class_skills", tuple(skill for skill in SKILLS if scores[skill] > UNTRAINED))
    for key, table, skill in (
        ("ancestry", FACTS.ancestries, ancestry_skill),
        ("background", FACTS.backgrounds, background_skill),
    ):
        skill = skill and skill_named(skill)
        if key not in values:
            fitting = {origin: raises for origin, raises in table.items() if skill in (None, *raises)}
            usual = max(fitting, key=lambda origin: max(scores[each] for each in fitting[origin]))
            hints = {origin: creation.hint(raises) for origin, raises in fitting.items()}
            values[key] = creation.choose_named(who, key, hints, usual, dice)
        scores = creation.origin_bonus(who, scores, values[key], table[values[key]], skill, key, dice)
    if not values.get("perks") and (label := dice.write(who, Purpose("perk", "first perk"))):
        values["perks"] = (_perk(label, 1),)
    if scene.edition.with_book:
        _enrol_by_the_book(scene, name, values | scores)
        return {"added": [name]}
    enrol(scene, sheets.create(scene, name, values | scores, foe=False, hidden=False))
    if perks := values.get("perks"):
        dice.say(f"{name} takes {listed(each.name for each in perks)}.", who)
    else:
        dice.say(f"One step is left, the first perk. {name} can take it at any time.", who)
    return {"added": [name]}


def _enrol_by_the_book(scene: Play, name: str, values: Values) -> None:
    """Ruling: a perk whose prerequisite the rolls have missed is left open, since the rolls are never lost."""
    from rollkeeper.games.ettes.building import perks
    from rollkeeper.games.ettes.building.builder import tell_what_is_owed

    enrol(scene, sheets.create(scene, name, values | {"perks": ()}, foe=False, hidden=False))
    for perk in values.get("perks", ()):
        character = scene[name]
        sheet, reason = perks.taking(character, perk)
        if reason and not scene.forced:
            scene.dice.say(f"{name} cannot take that perk. {reason}", character)
        else:
            scene.dice.say(f"{name} takes {sheet.perks[-1].name}.", character)
            scene.put(scene.game.recompute(scene, character, replace(character, sheet=sheet)))
    tell_what_is_owed(scene, name)


def _check_early(scene: Play, name: str, values: Values) -> None:
    """A misspelt class or weapon is refused now, not after a dozen answers. Hit rolls must wait for the class."""
    trial = Scene(scene.game, scene.state(), LiveDice())
    trial.forced = scene.forced
    sheets.create(
        trial, name, {key: value for key, value in values.items() if key != "hit_rolls"}, foe=False, hidden=False
    )


def _class_skills(text: str) -> list[str]:
    picked = [skill_named(word) for word in items(text, "The list of skills", r",;\s")]
    if len(picked) > creation.CLASS_SKILLS or len(set(picked)) < len(picked):
        raise Refusal(f"Give up to {creation.CLASS_SKILLS} class skills, each once: one for each roll.")
    return picked


def _settle_origin(values: Values, key: str, table: Mapping[str, Sequence[str]], skill: str | None) -> None:
    """Spell it as the book does, and refuse a skill that it cannot raise before anything is rolled."""
    if key in values:
        values[key] = pick(values[key], table, key)
    options = (
        table[values[key]] if key in values else [each for each in SKILLS if any(each in r for r in table.values())]
    )
    if skill and skill_named(skill) not in options:
        raise Refusal(f"That {key} cannot raise {skill_named(skill)}. Choose from {listed(options, 'or', most=20)}.")


def _perk(label: str, tier: int) -> Perk:
    label = plain_text(label, "A perk", 80)
    if items(label, "A perk", ",;|:") != [label]:
        raise Refusal("A perk needs a name without , ; | or :, which lists of perks use. Give one.")
    return Perk(label, tier)


@command("perk", "perk Kara Iron Grip", TOPIC, forcible=True)
def take_perk(
    scene: Play,
    name: Name,
    label: Annotated[str, Arg("The perk's name.", rest=True)],
    *,
    tier: Annotated[str, Arg("Its tier, from apprentice to legendary.", words="tier")] = TIERS[0],
) -> None:
    """Take a perk: one for each level, of a tier already reached. By the book, its prerequisites are checked too."""
    character = scene[name]
    scene.forbid(why_not_as_character(character, "takes no perks"))
    perk = _perk(label, TIERS.index(pick(tier, TIERS, "tier")) + 1)
    if len(character.sheet.perks) >= LONGEST_LIST:
        raise Refusal(f"{name} has {LONGEST_LIST} perks, which is the most. Edit the sheet to drop some.")
    if scene.edition.with_book:
        _take_by_the_book(scene, name, perk)
        return
    sheet = replace(character.sheet, perks=(*character.sheet.perks, perk))
    scene.forbid(sheets.why_not_perks(sheet))
    scene.names_only = True
    scene.dice.say(f"{name} takes {perk.name}: perk {len(sheet.perks)} of {sheet.level}.", character)
    scene.put(scene.game.recompute(scene, character, replace(character, sheet=sheet)))


def _take_by_the_book(scene: Play, name: str, perk: Perk) -> None:
    # Loaded only now, so that other commands start without them.
    from rollkeeper.games.ettes.building import perks
    from rollkeeper.games.ettes.building.builder import tell_what_is_owed
    from rollkeeper.games.ettes.building.lasting import why_not_new_picks

    character = scene[name]
    sheet, reason = perks.taking(character, perk)
    after = equipped(scene.game, scene.edition, replace(character, sheet=sheet))
    scene.forbid(reason or sheets.why_not_perks(sheet) or why_not_new_picks(character, after))
    scene.dice.say(f"{name} takes {sheet.perks[-1].name}: perk {len(sheet.perks)} of {sheet.level}.", character)
    scene.put(scene.game.recompute(scene, character, replace(character, sheet=sheet)))
    tell_what_is_owed(scene, name)
