"""Damage, dying, healing, rest and levels."""

from typing import Annotated, TypeAlias

from msgspec.structs import replace

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.actions import take, uphold
from rollkeeper.core.amounts import (
    Amount,
    Damage,
    Dealer,
    Half,
    TypedAmount,
    check_half,
    deal,
    read_damage,
    roll_healing,
    without_words,
)
from rollkeeper.core.command import Arg, Cost, Name, Names, Result, command
from rollkeeper.core.commands.acting import Riders, riders_named
from rollkeeper.core.creature import stays_fixed
from rollkeeper.core.errors import Refusal
from rollkeeper.core.resting import Hours, Interrupted, Resters, rest_all
from rollkeeper.core.words import listed
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import GM_ONLY
from rollkeeper.games.ettes import dying, recovery, turns
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.attacks import LEVEL_TAGS
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.check_riders import declared
from rollkeeper.games.ettes.checks import Level
from rollkeeper.games.ettes.contests import roll_check
from rollkeeper.games.ettes.damage_types import type_named
from rollkeeper.games.ettes.fields import read_persistent
from rollkeeper.games.ettes.harm import land_on
from rollkeeper.games.ettes.patients import further_patients
from rollkeeper.games.ettes.persistent import afflict, halved, immunity_to
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.points import ACTIONS
from rollkeeper.games.ettes.skill_checks import Situation
from rollkeeper.games.ettes.skills import TIERS, TOP_LEVEL

TOPIC = "Damage and healing"
_KINDS_OF_HARM = {"magical": "magical", "falling": "fall", "fall": "fall", "airborne": "airborne"}

Luck: TypeAlias = Annotated[bool, Arg("Roll hit dice, in place of the Safe share of maximum HP.")]
Choose: TypeAlias = Annotated[bool, Arg("Wait for each to choose Safe or Luck.")]
Healer: TypeAlias = Annotated[str, Arg("The healer.", "name")]


@command("damage", "damage Kara,Finn 2d6+3 fire --half Finn", TOPIC, harms=True, dealer="by")
def damage(
    scene: Play,
    names: Names,
    amount: TypedAmount,
    *,
    half: Half = (),
    persistent: Annotated[bool, Arg("It lands at each turn's end, until a check ends it.")] = False,
    by: Dealer = None,
) -> Result:
    """Deal damage to one or more targets, rolled once, or persistent damage such as burning.

    Armor meets slashing, piercing and bludgeoning. The word persistent may follow the amount, and burning is short for
    persistent fire. The words magical, falling and airborne are for the abilities that ask.
    """
    amount, kinds = without_words(amount, _KINDS_OF_HARM)
    amount, said = without_words(amount, ["persistent", "burning"])
    if "burning" in said and not read_damage(amount, type_named).default:
        amount += " fire"
    if persistent or said:
        check_half(names, half)
        whole = read_persistent(amount)
        if "burning" in said and whole.type != "fire":
            raise Refusal(f"Burning is persistent fire, and not {whole.type}. Keep one of the two words.")
        tags = frozenset(_KINDS_OF_HARM[word] for word in kinds)
        if scene.forced and (immune := [name for name in names if immunity_to(scene[name], whole.type, tags)]):
            raise Refusal(f"Persistent {whole.type} would not hurt {listed(immune)}. Deal untyped damage each round.")
        scene.update_each(
            names, lambda who: afflict(who, halved(whole) if who.name in half else whole, scene.dice, tags)
        )
        if by is not None:
            scene.dice.say(f"Persistent damage counts for no dealer, so {by} gets no credit for it.", GM_ONLY)
        return {}

    dealer = Circumstances(scene[by]) if by else None

    def hit(target: Character, parts: Damage) -> Character:
        land_on(scene, target.name, parts, dealer, [_KINDS_OF_HARM[word] for word in kinds])
        return scene[target.name]

    return {"amount": deal(scene, names, read_damage(amount, type_named), half, hit, by)}


@command("heal", "heal Kara 2d8", TOPIC)
def heal(
    scene: Play,
    names: Names,
    amount: Amount,
    *,
    temporary: Annotated[bool, Arg("Temporary HP, which go first and do not stack.")] = False,
) -> Result:
    """Give back HP. Any HP gained ends dying."""
    for name in names:
        _living(scene[name])
    amount, said = without_words(amount, ["temp", "temporary"])
    gained = roll_healing(scene, amount, ["temporary"])

    def gain(character: Character) -> Character:
        if not (temporary or said):
            return recovery.heal(character, gained, scene.dice)
        character = replace(character, temp_hp=max(character.temp_hp, gained))
        scene.dice.say(f"{character.name} has {character.temp_hp} temporary HP.", character)
        return character

    scene.update_each(names, gain)
    return {"amount": gained}


@command("stabilize", "stabilize Kara", TOPIC)
def stabilize(scene: Play, name: Name) -> None:
    """End a dying character's death saves. They stay unconscious at 0 HP."""
    scene.put(dying.stabilize(_dying(scene[name]), scene.dice))


@command("death-save", "death-save Kara", TOPIC, forcible=True, players=("name", "use"))
def death_save(scene: Play, name: Name, *, riders: Riders = "") -> None:
    """Roll a death save outside a fight. It stands for one whole turn."""
    character = _dying(scene[name])
    if scene.in_fight(name):
        scene.forbid(f"{name} is in a fight, where the death save is rolled as their turn starts.")
    scene.put(turns.whole_turn(scene, character, riders))


@command("recover", "recover Kara --luck", TOPIC)
def recover(scene: Play, names: Names, *, luck: Luck = False, choose: Choose = False) -> None:
    """Take a magical Recovery Roll, which no daily limit counts."""
    scene.update_each(names, lambda who: recovery.recovery_roll(_living(who), _luck(luck, choose), scene.dice))


@command("rest", "rest --luck", TOPIC, forcible=True)
def rest(
    scene: Play,
    names: Resters = (),
    *,
    hours: Hours = recovery.LONG_REST_HOURS,
    interrupted: Interrupted = False,
    luck: Luck = False,
    choose: Choose = False,
) -> None:
    """Take a Long Rest: 8 unbroken hours give one Recovery Roll and begin a new day."""
    needed = max(map(recovery.rest_hours, [scene[name] for name in names] or scene.party()), default=0)
    full = hours >= needed and not interrupted

    def sleep(who: Character) -> Character:
        if full:
            return recovery.long_rest(who, _luck(luck, choose), scene.dice)
        scene.dice.announce(f"{who.name} gains nothing: a Long Rest is {needed} unbroken hours.", who)
        return who

    rest_all(scene, names, recovery.why_not_rest, recovery.ailments, sleep, hours=hours, full=full)


@command(
    "treat",
    "treat Kara --by Mira",
    TOPIC,
    forcible=True,
    headline=("passed",),
    players=("by", "name", "choose", "use"),
    public=("level", "passed"),
)
def treat(
    scene: Play, name: Name, *, by: Healer, luck: Luck = False, choose: Choose = False, riders: Riders = ""
) -> Result:
    """Give Applied Healing: once a day, a Medicine check for an extra Recovery Roll."""
    patient = _living(scene[name])
    uphold(scene, by, ACTIONS.why_helpless(scene[by]))
    scene.forbid("Applied Healing is for someone else: name another healer." if name == by else None)
    scene.forbid(
        "Applied Healing waits until the fight is over." if scene.in_fight(name) or scene.in_fight(by) else None
    )
    if LIBRARY.number("cannot_treat", 0, scene[by]):
        scene.forbid(f"Applied Healing needs a Healer's Kit, and {by} carries none.")
    wants_luck, tags = _luck(luck, choose), frozenset(["treatment"])
    situation = declared(scene, by, "medicine", Situation(tags=tags, other=patient if patient.kit else None), riders)
    names = [name, *further_patients(scene, by)]
    for each in names:
        had_it = f"{each} has had today's Applied Healing; a Long Rest begins a new day."
        scene.forbid(had_it if scene[each].treated else None)
    about = [scene[each] for each in (by, *names)]
    scene.dice.announce(f"{by} treats {listed(names)}.", *about, kind=Happening.TREATMENT)
    level = roll_check(scene, by, "medicine", situation)
    for each in names:
        healer = Circumstances(scene[by], scene[each], tags | LEVEL_TAGS[level])
        scene.put(recovery.applied_healing(scene[each], level, wants_luck, scene.dice, healer))
    return {"level": level.key, "passed": level >= Level.NORMAL}


@command(
    "first-aid",
    "first-aid Kara --by Mira",
    TOPIC,
    forcible=True,
    headline=("passed",),
    players=("by", "name", "use"),
    public=("level", "passed"),
)
def first_aid(scene: Play, name: Name, *, by: Healer, riders: Riders = "", cost: Cost = None) -> Result:
    """Give first aid: a Medicine success stabilizes and heals half the patient's level, once a day."""
    _living(scene[name])
    named = riders_named(scene, by, riders)
    return take(scene, Attempt(by, "first_aid", name, named.riders, cost=cost, chosen=named.chosen))


@command("level-up", "level-up Kara", "Characters")
def level_up(scene: Play, names: Names) -> None:
    """Gain a level, with its HP, its perk and any new tier."""
    owners = {name: owner for name in names if (owner := scene.owner_of(name))}
    names = tuple(name for name in names if name not in owners)
    for name, owner in owners.items():
        reason = f"{name} follows {owner}, and takes its level from them."
        if not names:
            raise Refusal(f"{reason} Level {owner} up instead.")
        if owner not in names:
            scene.dice.say(reason, scene[name])

    def advance(before: Character) -> Character:
        level = before.sheet.level + 1
        if level > TOP_LEVEL:
            raise Refusal(f"{before.name} is at level {TOP_LEVEL}, the highest. Edit the sheet for other changes.")
        after = replace(before, sheet=replace(before.sheet, level=level))
        tier = TIERS[after.tier - 1].capitalize()
        opened = (
            f" The {tier} tier opens: {after.tier} weapon dice, and better armor." if after.tier > before.tier else ""
        )
        scene.dice.tell(Happening.LEVEL, f"{after.name} reaches level {level}.{opened}", after, amount=level)
        scene.dice.say(f"{after.name} may take a new perk, of up to the {tier} tier.", after)
        if after.sheet.fixed_hp is not None:
            scene.dice.say(stays_fixed(after), after, GM_ONLY)
        return scene.game.recompute(scene, before, after)

    scene.update_each(names, advance)
    scene.names_only = not scene.edition.with_book
    if scene.edition.with_book and scene.dice.logs:
        # Loaded only now, so that other commands start without it.
        from rollkeeper.games.ettes.building.builder import tell_what_is_owed

        for name in names:
            tell_what_is_owed(scene, name)


def _luck(luck: bool, choose: bool) -> bool | None:
    if luck and choose:
        raise Refusal("Luck is either taken or left to their choice. Keep one.", typed="Give --luck or --choose.")
    return None if choose else luck


def _living(character: Character) -> Character:
    if character.status == "dead":
        raise Refusal(
            f"{character.name} is dead, and cannot be healed. The GM can overrule their status.",
            typed=f'Type: set "{character.name}" status=up',
        )
    return character


def _dying(character: Character) -> Character:
    if character.status != "dying":
        raise Refusal(
            f"{character.name} is {character.status}, not dying. The GM can overrule their status.",
            typed="Use set with status=.",
        )
    return character
