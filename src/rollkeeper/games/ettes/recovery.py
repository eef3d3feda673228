"""Basics, "Healing" and "Rest", with the Medicine skill's first aid."""

from msgspec.structs import replace

from rollkeeper.core.abilities.vocabulary import NO_TAGS, Circumstances, as_players_know
from rollkeeper.core.words import listed
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import GM_DETAIL, Dice, Purpose
from rollkeeper.dice.readings import Pool
from rollkeeper.dice.weights import percent
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character, DeathSaves
from rollkeeper.games.ettes.checks import Level
from rollkeeper.games.ettes.skills import divide

LONG_REST_HOURS = 8
_RECOVERY = Purpose("recovery", "Recovery Roll")


def _adjusted(stat: str, what: str, amount: int, now: Circumstances[Character], dice: Dice) -> int:
    total = LIBRARY.total(stat, amount, now)
    if total.terms and dice.logs:
        is_veiled = total != LIBRARY.total(stat, amount, as_players_know(now))
        line = f"{now.me.name}'s {what}: {amount}{total.working()} = {max(0, total.value)}."
        dice.say(line, now.me, *[GM_DETAIL] if is_veiled else [])
    return max(0, total.value)


def heal_by(healer: Circumstances[Character], patient: Character, amount: int, dice: Dice) -> Character:
    """The healer's abilities come first, and then the patient's."""
    amount = _adjusted("healing_given", "healing", amount, replace(healer, other=patient), dice)
    return heal(patient, amount, dice, healer.tags)


def heal(character: Character, amount: int, dice: Dice, tags: frozenset[str] = NO_TAGS) -> Character:
    """Ruling: any HP gained ends dying and wakes the character, unless an ability keeps them unconscious."""
    if LIBRARY.modifies("healing_taken", character):
        amount = _adjusted("healing_taken", "healing received", amount, Circumstances(character, None, tags), dice)
    hp = min(character.max_hp, character.hp + amount)
    capped = f", of which {hp - character.hp} fit" if hp - character.hp < amount else ""
    line = f"{character.name} regains {amount}{capped} (now {hp}/{character.max_hp} HP)."
    dice.tell(Happening.HEALING, line, character, public=f"{character.name} is healed.", amount=hp - character.hp)
    if hp == character.hp:
        return character
    if character.kit and character.status == "unconscious" and "unconscious" in LIBRARY.in_force(character).labels:
        return replace(character, hp=hp)
    if character.status != "up":
        dice.announce(f"{character.name} wakes.", character, kind=Happening.STATUS, outcome="wakes")
    return replace(character, hp=hp, status="up", saves=DeathSaves())


def safe_percent(care: int = Level.NORMAL) -> int:
    """`care` is the level of the healer's Medicine check, if there was one."""
    return 10 + 5 * (care - Level.NORMAL)


def safe_recovery(max_hp: int, care: int = Level.NORMAL) -> int:
    """Basics, "Safe Option".

    >>> safe_recovery(105), safe_recovery(105, Level.HARD)
    (11, 16)
    """
    return divide(max_hp * safe_percent(care), 100)


def luck_dice(level: int, hit_die: int, care: int = Level.NORMAL) -> Pool:
    """Basics, "Luck Option".

    >>> luck_dice(level=5, hit_die=12)
    Pool(count=3, sides=12, bonus=0)
    """
    return Pool(divide(level, 2) + care - Level.NORMAL, hit_die)


def _ways(character: Character, care: int) -> dict[str, str]:
    safe = safe_recovery(character.max_hp, care)
    pool = luck_dice(character.sheet.level, character.sheet.hit_die, care)
    better = pool.weights().chance(lambda total: total > safe)
    hint = f"{pool.count}d{pool.sides}, better {better.numerator} times in {better.denominator}"
    if better.denominator > 1000 or better.denominator == 1:
        hint = f"{pool.count}d{pool.sides}, better {percent(better)} of the time"
    return {"safe": f"{safe} HP", "luck": hint}


def offered_luck(character: Character, dice: Dice) -> bool:
    return dice.offer(character, _RECOVERY, _ways(character, Level.NORMAL), "safe") == "luck"


def recovery_roll(
    character: Character,
    luck: bool | None,
    dice: Dice,
    care: int = Level.NORMAL,
    healer: Circumstances[Character] | None = None,
) -> Character:
    """With `luck` undecided, the character is asked."""
    if luck is None:
        luck = dice.choose(character, _RECOVERY, _ways(character, care), "safe") == "luck"
    if luck:
        pool = luck_dice(character.sheet.level, character.sheet.hit_die, care)
        amount = dice.read(pool, character, Purpose("luck", "Luck recovery"))
    else:
        amount = safe_recovery(character.max_hp, care)
        share = f"{safe_percent(care)}% of {character.max_hp}"
        dice.say(f"{character.name}'s Safe recovery: {share}, rounded up, is {amount}.", character)
    if healer is None:
        return heal(character, amount, dice, frozenset(["recovery"]))
    return heal_by(replace(healer, tags=healer.tags | {"recovery"}), character, amount, dice)


def ailments(character: Character) -> list[str]:
    """What falls due in each of their turns, until it ends or kills them."""
    dying = ["dying"] if character.status == "dying" else []
    return [*(f"persistent {each.type}" for each in character.persistent), *dying]


def rest_hours(character: Character) -> int:
    """Ruling: those who rest together need the longest of their times. One who needs less can rest alone."""
    return LIBRARY.number("rest_hours", LONG_REST_HOURS, character)


def why_not_rest(character: Character) -> str | None:
    """Ruling: the dying cannot rest, nor anyone with persistent damage; the stable can."""
    if character.status == "dead":
        return f"{character.name} is dead, and cannot rest."
    if character.status == "dying":
        return f"{character.name} is dying, and cannot rest. Stabilize or heal them first."
    if character.persistent:
        return f"{character.name} has {listed(ailments(character))}, and cannot rest. Pass some time, or shake it off."
    return None


def long_rest(character: Character, luck: bool | None, dice: Dice) -> Character:
    """Basics, "Natural Healing". Ruling: a Long Rest ends the day of whoever takes it."""
    return replace(recovery_roll(character, luck, dice), treated=False, first_aided=False)


def applied_healing(
    patient: Character, care: Level, luck: bool | None, dice: Dice, healer: Circumstances[Character]
) -> Character:
    """`care` is the level of the healer's Medicine check. Ruling: the attempt uses the day's one, pass or fail."""
    patient = replace(patient, treated=True)
    if care < Level.NORMAL:
        return patient
    more = _adjusted("care", "extra steps of Applied Healing", 0, healer, dice)
    return recovery_roll(patient, luck, dice, care + more, healer)


def first_aid(patient: Character, care: Level, dice: Dice, healer: Circumstances[Character] | None = None) -> Character:
    """Rulings: it heals half the patient's level, and only a success uses the day's one."""
    if care < Level.NORMAL:
        return patient
    amount = divide(patient.sheet.level, 2)
    line = f"First aid heals half of level {patient.sheet.level}, rounded up: {amount}."
    dice.tell(Happening.TREATMENT, line, patient, amount=amount)
    patient = replace(patient, first_aided=True)
    if healer is None:
        return heal(patient, amount, dice)
    return heal_by(healer, patient, _adjusted("first_aid", "first aid", amount, healer, dice), dice)


def regenerate(character: Character, dice: Dice) -> Character:
    if not (character.effects or character.kit) or character.hp >= character.max_hp:
        return character
    total = LIBRARY.total("regeneration", 0, Circumstances(character))
    if total.value <= 0:
        return character
    with dice.because_of(total.terms[0].label, secret=any(term.secret for term in total.terms)):
        if character.kit:
            dice.say(f"{character.name} regenerates:{total.working().removeprefix(' +')}.", character)
        return heal(character, total.value, dice, frozenset(["regeneration"]))
