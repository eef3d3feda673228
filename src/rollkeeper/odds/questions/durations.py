"""How long something takes: rounds until a creature drops, and nights until it is whole. Games supply the rules."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import accumulate
from typing import Annotated, Generic, NamedTuple, TypeAlias, cast

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.abilities.triggers import keep_apart, listens
from rollkeeper.core.amounts import Damage
from rollkeeper.core.command import Arg, Call, Result
from rollkeeper.core.creature import C, Creature
from rollkeeper.core.errors import Refusal
from rollkeeper.core.perform import perform
from rollkeeper.core.report import Cell, Report
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import State
from rollkeeper.core.turns import finish_round
from rollkeeper.dice.branching import Explorer
from rollkeeper.dice.protocol import Dice
from rollkeeper.dice.weights import percent
from rollkeeper.odds import display, sampling
from rollkeeper.odds.alone import who_matters
from rollkeeper.odds.blows import Blow
from rollkeeper.odds.chains import MOST_ROUNDS, Chain, Course
from rollkeeper.odds.inquiry import Answer, Figure, Inquiry
from rollkeeper.odds.long_processes import LongProcess
from rollkeeper.odds.questions.survival import BUDGET
from rollkeeper.odds.sampling import Average
from rollkeeper.odds.snapshots import Snapshot, Snapshots, with_snapshots
from rollkeeper.odds.tracing import FAILURES, TracingExplorer

MOST_HITS = 10
ROUNDS_BUDGET = 1_800_000
_FEWEST_ROLLS_TO_TRACE, _FEWEST_CASES_TO_TRACE = 6, 600
"""Below so many outcomes of a round's hits, or those times the HP, running the rules for each is as quick."""
_FEWER_ROUNDS = "Ask about fewer HP, or larger hits."
ENDED, NEVER = "ended", "never"

Hits: TypeAlias = Annotated[
    str, Arg("Each round's hits, as damage takes them, joined by commas.", rest=True, words="type")
]
CreatureRule: TypeAlias = Callable[[C, Dice], C]
"""What a night does to one creature, with none of the command around it."""


class WayToRest(NamedTuple, Generic[C]):
    """The switches of `rest` for it and, if its dice are many, a quick `rule` for one who has no effects."""

    switches: tuple[str, ...] = ()
    rule: CreatureRule[C] | None = None


def split_hits(text: str) -> list[str]:
    """
    >>> split_hits("max(1,1d4-2) fire, 1d8+4")
    ['max(1,1d4-2) fire', '1d8+4']
    """
    hits, depth = [""], 0
    for letter in text:
        depth += (letter in "([{") - (letter in ")]}")
        if letter in ",;" and not depth:
            hits.append("")
        else:
            hits[-1] += letter
    if len(hits) > MOST_HITS:
        raise Refusal(f"A round has at most {MOST_HITS} hits here. Give fewer.")
    return [hit.strip() for hit in hits]


def rounds_course(inquiry: Inquiry, name: str, hits: Sequence[Blow[C]], wounds: Sequence[str]) -> Course:
    """Each round the hits land in order, and then a round passes as it does outside a fight.

    This is the quick way, for a creature that nothing but the hits and its own turns can change. `wounds` names the
    one or two of its numbers that vary most.
    """
    empty, start = State[Creature, Struct](inquiry.state.rules), cast(C, inquiry.state.creatures[name])

    def pass_round(creature: C, _: Damage, dice: Dice) -> C:
        scene = Scene(inquiry.game, empty, dice)
        scene.put(creature)
        finish_round(scene)
        return cast(C, scene[name])

    def follow(chain: Chain[C]) -> Course:
        return LongProcess(chain, start, partial(_left, inquiry)).course(_FEWER_ROUNDS, inquiry.part(1, 2).progress)

    blows, exactly = [*hits, Blow(pass_round)], inquiry.part(0, 2)
    explorer = exactly.explorer(ROUNDS_BUDGET)
    if _is_worth_tracing(explorer, hits, start.hp):
        from rollkeeper.odds.traced_chain import TracedChain

        with suppress(*FAILURES):
            tracer = TracingExplorer(ROUNDS_BUDGET, progress=exactly.progress)
            return follow(TracedChain(tracer, blows, _has_dropped, lambda _: NEVER, wounds))
    return follow(Chain(explorer, [blow.rule for blow in blows], _has_dropped, lambda _: NEVER))


def _is_worth_tracing(explorer: Explorer, hits: Sequence[Blow[C]], hp: int) -> bool:
    rolls = sum(len(explorer.explore(hit.roll).outcomes) for hit in hits)
    return rolls >= _FEWEST_ROLLS_TO_TRACE and rolls * hp >= _FEWEST_CASES_TO_TRACE


def _left(inquiry: Inquiry, creature: Creature) -> int:
    return creature.max_hp - inquiry.game.wounds(creature)


def _has_dropped(creature: Creature) -> str | None:
    return None if creature.status == "up" else ENDED


def _course_by_commands(
    inquiry: Inquiry,
    name: str,
    calls: Sequence[Call],
    ending: Callable[[Creature], str | None],
    distance: Callable[[Creature], int],
    remedy: str,
) -> Course:
    """Give these commands each round, outside a fight, until the creature has an `ending`."""
    start = replace(inquiry.state, creatures=who_matters(inquiry, name), fight=None)
    index = list(start.creatures).index(name)

    def follow(snapshots: Snapshots[Creature, Struct]) -> Course:
        def give(call: Call, before: Snapshot[Creature], dice: Dice) -> Snapshot[Creature]:
            command = inquiry.commands[call.command]
            return snapshots.take(perform(inquiry.game, snapshots.state(before), command, call.args, dice)[0])

        phases = [partial(give, call) for call in calls]
        explorer = inquiry.part(0, 2).explorer(BUDGET)
        chain = Chain(explorer, phases, lambda each: ending(each.creatures[index]), lambda _: NEVER)
        process = LongProcess(chain, snapshots.take(start), lambda each: distance(each.creatures[index]))
        return process.course(remedy, inquiry.part(1, 2).progress)

    return with_snapshots(start, follow)


def _is_untriggered(inquiry: Inquiry, name: str) -> bool:
    """Whether a hit sets off none of the creature's triggers, now or after any other trigger has run."""
    scene = replace(inquiry, state=replace(inquiry.state, creatures=who_matters(inquiry, name))).scene(Average())
    return keep_apart(scene) and not listens(scene, scene[name], "is_harmed")


def rounds_to_drop(
    inquiry: Inquiry, name: str, damage: str, read_hit: Callable[[str], Blow[C]], wounds: Sequence[str]
) -> Answer:
    if (status := inquiry.state.creatures[name].status) != "up":
        raise Refusal(f"{name} is {status} already. For what becomes of them, ask odds survive.")
    texts = split_hits(damage)
    hits = [read_hit(text) for text in texts]
    if _is_untriggered(inquiry, name):
        course = rounds_course(inquiry, name, hits, wounds)
    else:
        calls = [*(Call("damage", {"names": (name,), "amount": text}) for text in texts), Call("next")]
        course = _course_by_commands(inquiry, name, calls, _has_dropped, partial(_left, inquiry), _FEWER_ROUNDS)
    result = _timing(course)
    rows: list[list[Cell]] = [
        [str(count), percent(chance), display.bar(so_far)]
        for (count, chance), so_far in zip(result["odds"].items(), accumulate(result["odds"].values()), strict=True)
    ]
    if result["mean"] is None:
        note = f"The chance that {name} never drops is {percent(result['never'])}."
    else:
        note = f"{name} drops in round {display.amount(result['mean'])} on average."
    note += _not_listed(result, course)
    columns = ("Round", "Drops in it", "Down by its end")
    report = Report(f"{name} under {damage} a round", columns, display.thinned(rows), note)
    return Answer(result, [report], [Figure("rounds (mean)", ("mean",), is_chance=False)])


def _not_listed(result: Result, course: Course) -> str:
    note = f" {display.simulated(course.trials)}" if course.trials else ""
    if "beyond" not in result:
        return note
    if len(course.rounds) == MOST_ROUNDS:
        return f" Rounds past {MOST_ROUNDS:,}, {percent(result['beyond'])} of all cases, are not listed.{note}"
    return f" Rare cases, {percent(result['beyond'])} of all, are not listed.{note}"


def _nights_course(inquiry: Inquiry, name: str, way: WayToRest[C], ending: Callable[[Creature], str | None]) -> Course:
    """The quick rule serves only if it gives the first night exactly the odds that the command does."""
    rest = Call("rest", {"names": (name,), **dict.fromkeys(way.switches, True)})
    sleeper, explorer = cast(C, inquiry.state.creatures[name]), inquiry.part(0, 2).explorer(BUDGET)
    wounds, remedy = inquiry.game.wounds, f"Ask again when {name} lacks fewer HP."
    if way.rule and not sleeper.effects and not ending(sleeper):
        alone = replace(inquiry, state=replace(inquiry.state, creatures={name: sleeper}, fight=None))
        if explorer.explore(lambda dice: alone.play(rest, dice)[0][name]) == explorer.explore(way.rule, sleeper):
            chain = Chain(explorer, [way.rule], ending, lambda _: NEVER)
            return LongProcess(chain, sleeper, wounds).course(remedy, inquiry.part(1, 2).progress)
    return _course_by_commands(inquiry, name, [rest], ending, wounds, remedy)


def nights_to_heal(inquiry: Inquiry, name: str, ways: Mapping[str, WayToRest[C]], ailment: str = "") -> Answer:
    """The first of the `ways` is the usual one. Whoever has the condition `ailment` is not yet whole."""

    def whole(creature: Creature) -> str | None:
        return (
            ENDED if inquiry.game.wounds(creature) <= 0 and ailment not in inquiry.game.conditions(creature) else None
        )

    courses = {
        word: _nights_course(inquiry.part(index, len(ways)), name, way, whole)
        for index, (word, way) in enumerate(ways.items())
    }
    timings = {word: _timing(course) for word, course in courses.items()}
    trials = min((course.trials for course in courses.values() if course.trials), default=None)
    means = {way: timing["mean"] for way, timing in timings.items()}
    last = max(max(timing["odds"], default=0) for timing in timings.values())
    running = [accumulate([each["odds"].get(n, Fraction()) for n in range(last + 1)]) for each in timings.values()]
    rows: list[list[Cell]] = [
        [str(n), *map(display.bar, by)] for n, by in enumerate(zip(*running, strict=True)) if any(by)
    ]
    told = [f"{way} {'never' if mean is None else display.amount(mean)}" for way, mean in means.items()]
    title, note = f"{name} at full health", f"Nights on average: {', '.join(told)}."
    note += f" {display.simulated(trials)}" if trials else ""
    report = Report(title, ("After nights", *map(str.capitalize, ways)), display.thinned(rows), note)
    result = {**next(iter(timings.values())), "fields": {way: each["odds"] for way, each in timings.items()}}
    result |= {"exact": False, "margin": sampling.margin(trials)} if trials else {}
    figures = [Figure(f"nights by {way} (mean)", ("means", way), is_chance=False) for way in ways]
    return Answer({**result, "means": means}, [report], figures)


def _timing(course: Course) -> Result:
    odds = {count: ended[ENDED] for count, ended in enumerate(course.rounds, 1) if ENDED in ended}
    odds = odds if course.rounds else {0: Fraction(1)}
    never = course.endings.get(NEVER, Fraction())
    beyond = course.later if course.trials else 1 - never - sum(odds.values(), Fraction())
    # Where exploding dice leave a share out, the mean lacks it too.
    mean = None if never else course.mean if course.endings.get(ENDED) == 1 else float(course.mean)
    result = {"odds": odds, "mean": mean, "never": never, "exact": not course.trials}
    if course.trials:
        result |= {"never": float(never), "margin": sampling.margin(course.trials)}
    return result | ({"beyond": beyond} if beyond > 0 else {})
