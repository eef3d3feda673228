"""Character Creation: class, eight rolled class skills, ancestry and background."""

from collections.abc import Mapping, Sequence

from rollkeeper.core.words import key_of, listed
from rollkeeper.dice.protocol import Ask, Dice, Purpose, Who
from rollkeeper.dice.readings import Pool
from rollkeeper.games.ettes.skills import SKILLS, UNTRAINED

CLASS_SKILLS = 8
SKILL_ROLL = Pool(4, 8, 10)
ORIGIN_BONUS = 10
CAP = 90

# Ruling: the player picks any eight skills. These, best first, are only what `answer auto` takes, and are ours.
_SUGGESTED = {
    "barbarian": "melee endurance athletics agility survival perception willpower nature",
    "fighter": "melee endurance athletics ranged agility perception willpower crafting",
    "hunter": "ranged agility survival perception endurance nature athletics melee",
    "monk": "melee agility willpower athletics endurance perception insight religion",
    "bard": "influence spellcasting deception insight agility endurance academia perception",
    "druid": "spellcasting nature endurance medicine willpower survival perception agility",
    "rogue": "agility thievery melee perception deception ranged endurance insight",
    "sorcerer": "spellcasting willpower arcana endurance agility influence perception academia",
    "witch": "spellcasting arcana willpower medicine endurance insight agility nature",
}


def suggested(class_name: str) -> list[str]:
    return _SUGGESTED.get(class_name, _SUGGESTED["fighter"]).split()


def raised(skill: int, by: int) -> int:
    """Creation cannot pass 90.

    >>> raised(72, 10), raised(82, 10)
    (82, 90)
    """
    return min(CAP, skill + by)


def choose_named(who: Who, kind: str, options: Mapping[str, str], default: str, dice: Dice) -> str:
    """An answer is one word, so Folk Hero is offered as folk-hero."""
    words = {key_of(name).replace("_", "-"): name for name in options}
    usual = next(word for word, name in words.items() if name == default)
    return words[dice.choose(who, Purpose(kind, kind), {word: options[name] for word, name in words.items()}, usual)]


def hint(raises: Sequence[str]) -> str:
    """What an ancestry or a background gives."""
    skills = listed(map(str.capitalize, raises), "or") if len(raises) < 5 else "any skill outside Combat"
    return f"+{ORIGIN_BONUS} {skills}"


def skill_rolls(who: Who) -> list[Ask[int]]:
    return [
        Ask(SKILL_ROLL, who, Purpose(f"skill_roll:{number}", f"class skill roll {number}"))
        for number in range(1, CLASS_SKILLS + 1)
    ]


def class_skills(who: Who, class_name: str, picked: Sequence[str], dice: Dice) -> dict[str, int]:
    """All eight rolls are made first, and then handed out from the highest down. `picked` take the first of them."""
    rolls = sorted(dice.fold(skill_rolls(who), lambda made, roll: (*made, roll), tuple[int, ...]()), reverse=True)
    skills, free = dict.fromkeys(SKILLS, UNTRAINED), list(SKILLS)
    dice.say(f"{who.name}'s rolls to hand out: {', '.join(map(str, rolls))}.", who)
    for place, roll in enumerate(rolls):
        if place < len(picked):
            skill = picked[place]
        else:
            usual = next(each for each in (*suggested(class_name), *free) if each in free)
            skill = dice.choose(
                who,
                Purpose(f"class_skill:{place + 1}", f"class skill {place + 1} (+{roll})"),
                dict.fromkeys(free, ""),
                usual,
            )
        free.remove(skill)
        skills = _gain(who, skills, skill, roll, "rolled", dice)
    return skills


def origin_bonus(
    who: Who, skills: dict[str, int], origin: str, options: Sequence[str], picked: str | None, kind: str, dice: Dice
) -> dict[str, int]:
    """An ancestry or a background adds 10 to one of its skills: unless told, to the best that has room for it."""
    if picked is None and len(options) > 1:
        hints = {skill: f"{skills[skill]} to {raised(skills[skill], ORIGIN_BONUS)}" for skill in options}
        usual = max(options, key=lambda skill: (skills[skill] + ORIGIN_BONUS <= CAP, skills[skill]))
        picked = dice.choose(who, Purpose(f"{kind}_skill", f"{kind} skill"), hints, usual)
    return _gain(who, skills, picked or options[0], ORIGIN_BONUS, origin, dice)


def _gain(who: Who, skills: dict[str, int], skill: str, by: int, source: str, dice: Dice) -> dict[str, int]:
    before = skills[skill]
    capped = f", but creation stops at {CAP}" if before + by > CAP else ""
    dice.say(f"{who.name}'s {skill.capitalize()}: {before} + {by} {source} = {before + by}{capped}.", who)
    return skills | {skill: raised(before, by)}
