"""Basics, "Healing" and "Rest", with the Medicine skill's first aid."""

from msgspec.structs import replace

from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.words import listed
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import Dice, Purpose
from rollkeeper.dice.readings import Pool
from rollkeeper.dice.weights import percent
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character, DeathSaves
from rollkeeper.games.ettes.checks import Level
from rollkeeper.games.ettes.skills import divide

LONG_REST_HOURS = 8


def heal(character: Character, amount: int, dice: Dice) -> Character:
    """Ruling: any HP gained ends dying and wakes the character."""
    hp = min(character.max_hp, character.hp + amount)
    capped = f", of which {hp - character.hp} fit" if hp - character.hp < amount else ""
    line = f"{character.name} regains {amount}{capped} (now {hp}/{character.max_hp} HP)."
    dice.tell(Happening.HEALING, line, character, public=f"{character.name} is healed.", amount=hp - character.hp)
    if hp == character.hp:
        return character
    if character.status != "up":
        dice.announce(f"{character.name} wakes.", character, kind=Happening.STATUS, outcome="wakes")
    return replace(character, hp=hp, status="up", saves=DeathSaves())


def safe_percent(care: Level = Level.NORMAL) -> int:
    """`care` is the level of the healer's Medicine check, if there was one."""
    return 10 + 5 * (care - Level.NORMAL)


def safe_recovery(max_hp: int, care: Level = Level.NORMAL) -> int:
    """Basics, "Safe Option".

    >>> safe_recovery(105), safe_recovery(105, Level.HARD)
    (11, 16)
    """
    return divide(max_hp * safe_percent(care), 100)


def luck_dice(level: int, hit_die: int, care: Level = Level.NORMAL) -> Pool:
    """Basics, "Luck Option".

    >>> luck_dice(level=5, hit_die=12)
    Pool(count=3, sides=12, bonus=0)
    """
    return Pool(divide(level, 2) + care - Level.NORMAL, hit_die)


def recovery_roll(character: Character, luck: bool | None, dice: Dice, care: Level = Level.NORMAL) -> Character:
    """With `luck` undecided, the character is asked."""
    safe = safe_recovery(character.max_hp, care)
    pool = luck_dice(character.sheet.level, character.sheet.hit_die, care)
    if luck is None:
        better = pool.weights().chance(lambda total: total > safe)
        hint = f"{pool.count}d{pool.sides}, better {better.numerator} times in {better.denominator}"
        if better.denominator > 1000 or better.denominator == 1:
            hint = f"{pool.count}d{pool.sides}, better {percent(better)} of the time"
        luck = (
            dice.choose(character, Purpose("recovery", "Recovery Roll"), {"safe": f"{safe} HP", "luck": hint}, "safe")
            == "luck"
        )
    if luck:
        return heal(character, dice.read(pool, character, Purpose("luck", "Luck recovery")), dice)
    dice.say(
        f"{character.name}'s Safe recovery: {safe_percent(care)}% of {character.max_hp}, rounded up, is {safe}.",
        character,
    )
    return heal(character, safe, dice)


def ailments(character: Character) -> list[str]:
    """What falls due in each of their turns, until it ends or kills them."""
    dying = ["dying"] if character.status == "dying" else []
    return [*(f"persistent {each.type}" for each in character.persistent), *dying]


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


def applied_healing(patient: Character, care: Level, luck: bool | None, dice: Dice) -> Character:
    """`care` is the level of the healer's Medicine check. Ruling: the attempt uses the day's one, pass or fail."""
    patient = replace(patient, treated=True)
    return recovery_roll(patient, luck, dice, care) if care >= Level.NORMAL else patient


def first_aid(patient: Character, care: Level, dice: Dice) -> Character:
    """Rulings: it heals half the patient's level, and only a success uses the day's one."""
    if care < Level.NORMAL:
        return patient
    amount = divide(patient.sheet.level, 2)
    line = f"First aid heals half of level {patient.sheet.level}, rounded up: {amount}."
    dice.tell(Happening.TREATMENT, line, patient, amount=amount)
    return heal(replace(patient, first_aided=True), amount, dice)


def regenerate(character: Character, dice: Dice) -> Character:
    if not (character.effects or character.kit) or character.hp >= character.max_hp:
        return character
    total = LIBRARY.total("regeneration", 0, Circumstances(character))
    if total.value <= 0:
        return character
    with dice.because_of(total.terms[0].label, secret=any(term.secret for term in total.terms)):
        return heal(character, total.value, dice)
