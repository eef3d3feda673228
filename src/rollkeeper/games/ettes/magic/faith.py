"""Divine Faith: whom an Intervention may reach, and the steps that only Interventions have."""

from msgspec.structs import replace

from rollkeeper.core.abilities.control import company, run_for
from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.resolution import Resolution
from rollkeeper.core.abilities.routines import shift, subject, title_of
from rollkeeper.core.abilities.triggers import circumstances, run_steps
from rollkeeper.core.bearing import end_where
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.offers import asked
from rollkeeper.core.sides import are_allied
from rollkeeper.core.words import listed
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import GM_ONLY, Purpose
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.check_steps import check
from rollkeeper.games.ettes.persistent import ended
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.skills import SKILL_GROUPS
from rollkeeper.games.ettes.talents import facts_of
from rollkeeper.games.ettes.words.faith import DeityFacts

_RELIGION: Step[Character] = Step("check", rolls=("religion",))


def deity_of(creature: Character) -> tuple[str, DeityFacts] | None:
    """The one that a practitioner chose, or that anyone was given among their abilities."""
    edition = LIBRARY.of(creature)
    keys = (key for key in LIBRARY.in_force(creature).entries if edition.book.headings[key].kind == "deity")
    return next(((key, facts) for key in keys if (facts := facts_of(edition, key, DeityFacts))), None)


def is_forbidden(caller: Character, target: Character, *, curse: bool) -> bool:
    """Divine Faith, "Intervention Categories". Ruling: the caller's own deity says who is aligned and who opposed."""
    if curse and are_allied(target, caller):
        return True
    if (own := deity_of(caller)) is None or (theirs := deity_of(target)) is None:
        return False
    return theirs[0] in ((own[0], *own[1].allies) if curse else own[1].enemies)


def _named(work: Resolution) -> tuple[str, ...]:
    return work.attempt.targets if work.attempt else ()


def plead(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Ruling: the Religion check can only help, so it is always rolled."""
    caller, curse = scene[work.me], "plea:curse" in work.tags
    named = () if "mapped" in work.tags else _named(work)
    if wronged := [scene[name] for name in named if is_forbidden(caller, scene[name], curse=curse)]:
        names = listed(each.name for each in wronged)
        line = f"{title_of(scene, work)} fizzles: {caller.name}'s faith forbids its use on {names}."
        scene.dice.announce(line, caller, *wronged, kind=Happening.NOTE)
        shift(
            scene, work, Step("lose", pool="favor", amount=LIBRARY.of(caller).reader.value("divine_practitioner.loss"))
        )
        work.result = {"passed": False}
        return
    # The check is against nobody, so that no target's effects bear on it.
    plea = replace(work, other=None)
    check(scene, plea, _RELIGION)
    work.tags, work.result = plea.tags, plea.result
    run_steps(scene, work, step.steps)


def bestow(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Ruling: callers are among their own allies. Where nobody is named, those who are forbidden are passed over."""
    caller, curse, names = scene[work.me], "plea:curse" in work.tags, list(_named(work))
    if "mapped" in work.tags:
        names = [name for name in names if not is_forbidden(caller, scene[name], curse=curse)]
        if spared := listed(name for name in _named(work) if name not in names):
            scene.dice.say(f"The faith rules out {spared}.", GM_ONLY)
        names = names if curse else [caller.name, *names]
    elif not names:
        everyone = company(scene, work, step)
        names = [name for name in everyone if not is_forbidden(caller, scene[name], curse=curse)]
        spared = listed(name for name in everyone if name not in names)
        line = f"Nobody was named, so all {step.among} count as in range of {title_of(scene, work)}."
        scene.dice.say(f"{line} The faith rules out {spared}." if spared else line, GM_ONLY)
    elif not curse and caller.name not in names:
        names.insert(0, caller.name)
    for name in names:
        run_for(scene, work, step, name)


def cure(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """The action's pick serves everyone who has that status, or who has none. The rest choose among their own."""
    if (patient := subject(scene, work, step)) is None or work.attempt is None:
        return
    statuses = LIBRARY.of(patient)[work.attempt.action].picks

    def counts_as(effect: Effect, status: str) -> bool:
        return not effect.secret and f"effect:{status}" in LIBRARY.tags_of(patient, effect)

    burning = [each.type for each in patient.persistent]
    own = [*(status for status in statuses if any(counts_as(each, status) for each in patient.effects)), *burning]
    options, status = own or list(statuses), work.attempt.pick or ""
    if status not in options:
        purpose = Purpose(f"choose:{work.effect.label}", f"{title_of(scene, work)}: which status")
        status = asked(patient, purpose, dict.fromkeys(options, ""), options[0], scene.dice) if options[1:] else own[0]
    if status in burning:
        scene.put(ended(scene, patient, status))
    else:
        scene.put(end_where(scene, patient, lambda effect: counts_as(effect, status)))
    work.picked(status)


def trade_skills(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """The sheet's own numbers change places. Ruling: of two that are equal, the first named gains the bonus."""
    trader, skills = scene[work.me], work.pick.split(",")
    if len(skills) == 1:
        others = [each for group in SKILL_GROUPS.values() if skills[0] in group for each in group if each != skills[0]]
        purpose = Purpose(
            "choose:trade", f"{title_of(scene, work)}: with which skill to trade {skills[0].capitalize()}"
        )
        skills.append(scene.dice.choose(trader, purpose, dict.fromkeys(others, ""), others[0]))
    if len(skills) != 2 or not any({*skills} <= {*group} for group in SKILL_GROUPS.values()):
        raise Refusal("A trade is of two skills in one category. Pick two such.", typed="Add --pick arcana+nature.")
    lower, higher = sorted(skills, key=trader.sheet.base)
    gap = trader.sheet.base(higher) - trader.sheet.base(lower)
    bonus = step.amount.number(circumstances(scene, work), work.effect) if step.amount else 0
    changes = tuple((skill, change) for skill, change in ((lower, gap + bonus), (higher, -gap)) if change)
    after = scene.game.begin_effect(scene, trader, Effect(step.effect, changes, tied=step.tied))
    now = listed(f"{skill.capitalize()} {after.skill(skill)}" for skill in skills)
    scene.dice.say(f"{trader.name} now has {now}.", trader)
    scene.put(after)


STEPS = {"plead": plead, "bestow": bestow, "cure": cure, "trade_skills": trade_skills}
