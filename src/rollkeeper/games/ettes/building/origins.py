"""Character Creation: class, class skills, ancestry, trait and background.

A character who is at the table already has the skills that these gave, and is asked only for what the sheet lacks.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from rollkeeper.core.building import Option, Question
from rollkeeper.core.fields import read_die
from rollkeeper.core.words import key_of, listed, spoken
from rollkeeper.games.ettes import creation, gear
from rollkeeper.games.ettes.building.progress import Asked, Build, entries_of, facts_of_class, rank_of, with_skill
from rollkeeper.games.ettes.character import Sheet
from rollkeeper.games.ettes.creation import CLASS_SKILLS, ORIGIN_BONUS, SKILL_ROLL
from rollkeeper.games.ettes.facts import FACTS
from rollkeeper.games.ettes.skills import GROUP_OF, SKILLS
from rollkeeper.games.ettes.talents import class_key, facts_of
from rollkeeper.games.ettes.words.advancement import BundleFacts, TraitFacts


def questions(build: Build) -> Iterator[Asked]:
    sheet = build.sheet
    if not sheet.class_name:
        yield _class(build)
    if build.is_new and "rolls" not in build.answered:
        yield from _bundle(build)
        yield _rolls(build)
    for nth in range(len(sheet.class_skills), CLASS_SKILLS):
        yield _class_skill(build, nth + 1)
    yield from _origin(build, "ancestry", sheet.ancestry, FACTS.ancestries)
    if sheet.ancestry and not sheet.trait:
        yield _trait(build)
    if build.is_new:
        yield from _origin(build, "background", sheet.background, FACTS.backgrounds)


def _hit_die(build: Build, key: str) -> int:
    if own := facts_of_class(build.edition, spoken(key)).hit_die:
        return read_die(own, "hit_die")
    if spoken(key) not in gear.CLASSES.entries(build.scene):
        return Sheet().hit_die
    die: int = gear.CLASSES.find(build.scene, spoken(key))[1]["hit_die"]
    return die


def _class(build: Build) -> Asked:
    def option(key: str) -> Option:
        casts = ", casts spells" if facts_of_class(build.edition, spoken(key)).spells else ""
        return build.entry_option(key)._replace(detail=f"d{_hit_die(build, key)} hit die{casts}")

    return Question(
        key="class",
        title="class",
        noun="class",
        keys=sorted(build.edition.book.keys_of("class")),
        option=option,
        take=lambda key: build.changed(class_name=spoken(key), hit_die=_hit_die(build, key)),
        can_wait=not build.is_new,
    )


def _bundle(build: Build) -> Iterator[Asked]:
    """Alternate rules, "Class Skill Bundles". Ruling: it is a help that each player may take, and no house rule."""
    bundles = entries_of(build.edition, "skill_bundle", BundleFacts)
    key = next((key for key, facts in bundles.items() if facts.of == class_key(build.sheet.class_name)), None)
    if key is None or "bundle" in build.answered:
        return
    skills = "; ".join(_either(group) for group in bundles[key].skills)
    options = {
        "yes": Option("Use the bundle", f"{skills}; and the rest of your own", told="used"),
        "no": Option("Pick freely", f"any {CLASS_SKILLS} skills", told="not used"),
    }
    yield Question(
        key="bundle",
        title=f"{build.sheet.class_name.title()} skill bundle",
        noun="",
        keys=list(options),
        option=options.__getitem__,
        take=lambda answer: replace(build.having_answered("bundle"), bundle=key if answer == "yes" else ""),
        assumed="no",
    )


def _either(skills: Sequence[str]) -> str:
    return listed(map(str.capitalize, skills), "or")


def _rolls(build: Build) -> Asked:
    low, high = SKILL_ROLL.count + SKILL_ROLL.bonus, SKILL_ROLL.count * SKILL_ROLL.sides + SKILL_ROLL.bonus
    dice = f"{SKILL_ROLL.count}d{SKILL_ROLL.sides}+{SKILL_ROLL.bonus}"

    def lock(text: str) -> str | None:
        words = text.split()
        if len(words) == CLASS_SKILLS and all(word.isdecimal() and low <= int(word) <= high for word in words):
            return None
        return f"The class skills take {CLASS_SKILLS} totals of {dice}, each from {low} to {high}. Give them all."

    def totals(text: str) -> tuple[int, ...]:
        return tuple(sorted(map(int, text.split()), reverse=True))

    return Question(
        key="rolls",
        title=f"{CLASS_SKILLS} rolls of {dice} for the class skills",
        noun="skill rolls",
        rolls=creation.skill_rolls(build.character),
        option=lambda text: Option(", ".join(map(str, totals(text)))),
        lock=lock,
        take=lambda text: replace(build.having_answered("rolls"), rolls=totals(text)),
    )


def _raised(build: Build, skill: str, by: int) -> Option:
    before, title = build.sheet.base(skill), skill.capitalize()
    after = creation.raised(before, by)
    capped = f" (creation stops at {creation.CAP})" if after < before + by else ""
    return Option(title, f"{before} to {after}", told=f"{title} {before} + {by} = {after}{capped}")


def _with_raised(build: Build, skill: str, by: int) -> Build:
    return build.with_sheet(with_skill(build.sheet, skill, creation.raised(build.sheet.base(skill), by)))


def _class_skill(build: Build, nth: int) -> Asked:
    """The rolls are handed out from the highest down, which allows any assignment."""
    sheet, chosen = build.sheet, build.sheet.class_skills
    groups = (facts_of(build.edition, build.bundle, BundleFacts) or BundleFacts()).skills
    unmet = [group for group in groups if not set(group) & set(chosen)]
    wanted = [skill for group in unmet for skill in group]
    casting = ["spellcasting"] if build.class_facts.spells else []
    likely = [*wanted, *casting, *creation.suggested(sheet.class_name)] if build.is_new else []

    def lock(skill: str) -> str | None:
        if skill in chosen:
            return f"{skill.capitalize()} is a class skill already."
        if skill not in wanted and len(unmet) >= CLASS_SKILLS - len(chosen):
            return f"The bundle still needs {'; '.join(map(_either, unmet))}."
        return None

    def option(skill: str) -> Option:
        if not build.rolls:
            return Option(skill.capitalize(), str(sheet.base(skill)))
        detail = "in the bundle" if skill in wanted else GROUP_OF[skill].capitalize()
        return _raised(build, skill, build.rolls[0])._replace(detail=detail)

    def take(skill: str) -> Build:
        after = _with_raised(build, skill, build.rolls[0]) if build.rolls else build
        return replace(after.changed(class_skills=tuple(dict.fromkeys((*chosen, skill)))), rolls=build.rolls[1:])

    gain = f" (+{build.rolls[0]})" if build.rolls else ""
    return Question(
        key="class_skills",
        title=f"class skill {nth} of {CLASS_SKILLS}{gain}",
        noun="class skill",
        keys=list(dict.fromkeys((*likely, *sorted(SKILLS, key=lambda skill: -sheet.base(skill))))),
        option=option,
        lock=lock,
        take=take,
        can_wait=not build.is_new,
    )


def _origin(build: Build, field: str, chosen: str, table: Mapping[str, Sequence[str]]) -> Iterator[Asked]:
    """An ancestry or a background and, for a new character, the skill that it raises, if there is more than one."""
    rank = partial(rank_of, build.sheet.class_skills)
    fitting = sorted(table, key=lambda name: min(map(rank, table[name]))) if build.is_new else table
    names = {key_of(name): name for name in fitting}

    def option(key: str) -> Option:
        raises = table[names[key]]
        if not build.is_new:
            return Option(names[key])
        told = f"{names[key]}, for {_raised(build, raises[0], ORIGIN_BONUS).told}" if len(raises) == 1 else ""
        return Option(names[key], creation.hint(raises), told=told)

    def take(key: str) -> Build:
        after, raises = build.changed(**{field: names[key]}), table[names[key]]
        return _with_raised(after, raises[0], ORIGIN_BONUS) if build.is_new and len(raises) == 1 else after

    if not chosen:
        yield Question(
            key=field, title=field, noun=field, keys=list(names), option=option, take=take, can_wait=not build.is_new
        )
    elif build.is_new and table[chosen][1:] and field not in build.answered:
        yield Question(
            key=f"{field}_skill",
            title=f"skill for the {chosen}'s +{ORIGIN_BONUS}",
            noun=f"{field} skill",
            keys=sorted(table[chosen], key=rank),
            option=lambda skill: _raised(build, skill, ORIGIN_BONUS),
            take=lambda skill: _with_raised(build, skill, ORIGIN_BONUS).having_answered(field),
        )


def _trait(build: Build) -> Asked:
    traits = entries_of(build.edition, "trait", TraitFacts)
    return Question(
        key="trait",
        title=f"{build.sheet.ancestry} trait",
        noun="trait",
        keys=[key for key, facts in traits.items() if key_of(facts.ancestry) in ("", key_of(build.sheet.ancestry))],
        option=build.entry_option,
        take=lambda key: build.changed(trait=key),
        can_wait=True,
    )
