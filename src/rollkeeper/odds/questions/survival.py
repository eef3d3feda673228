"""What becomes of a creature that is left alone."""

from fractions import Fraction
from itertools import accumulate
from typing import get_args

from msgspec import Struct

from rollkeeper.core.command import Name, Result
from rollkeeper.core.creature import Creature, Status
from rollkeeper.core.errors import Refusal
from rollkeeper.core.game import Game
from rollkeeper.core.report import Cell, Report
from rollkeeper.core.state import State
from rollkeeper.core.words import counted
from rollkeeper.dice.branching import Explorer
from rollkeeper.odds import display, sampling, walks
from rollkeeper.odds.alone import Alone
from rollkeeper.odds.asking import question
from rollkeeper.odds.display import Number
from rollkeeper.odds.inquiry import Answer, Figure, Inquiry

BUDGET, AT_A_GLANCE = 225_000, 5_000


def chance_to_live(game: Game[Creature, Struct], state: State[Creature, Struct], name: str) -> Number:
    """For a screen that shows it beside each of the dying. Raises `OverBudget` rather than take long."""
    return 1 - Alone(Inquiry(game, state, {}), name).course(Explorer(AT_A_GLANCE)).endings.get("dead", Fraction())


@question("odds survive", "odds survive Kara")
def survive(inquiry: Inquiry, name: Name) -> Answer:
    """Give the chance that someone lives if left alone from now, and how many rounds help has.

    All that falls due with time counts, as do effects that run out.
    """
    alone, now = Alone(inquiry, name), inquiry.state.creatures[name]
    course = alone.course(inquiry.part(0, 2).explorer(BUDGET), inquiry.part(1, 2).progress)
    if now.status in ("up", "unconscious") and not alone.may_lose_hp:
        raise Refusal(
            f"{name} is {now.status}, not dying, and is losing no HP. Ask for the odds of a blow instead.",
            typed="For example: odds damage NAME 3d6",
        )
    odds = {status: course.endings[status] for status in get_args(Status) if status in course.endings}
    dead = accumulate(ended.get("dead", Fraction()) for ended in course.rounds)
    by_round = {count: chance for count, chance in enumerate(dead, 1) if course.rounds[count - 1].get("dead")}
    safe = min(by_round, default=len(course.rounds) + 1) - 1 if "dead" in odds else None
    beyond = 1 - sum(odds.values(), Fraction()) if isinstance(course.mean, Fraction) else 0
    result: Result = {"odds": odds, "safe_rounds": safe, "dead_by_round": by_round, "exact": True}
    note = f"{_time_left(name, safe, dead=now.status == 'dead')} {display.left_out(beyond)}".strip()
    if course.trials:
        del result["safe_rounds"]
        result |= {"exact": False, "margin": sampling.margin(course.trials)}
        note = display.simulated(course.trials)
    elif isinstance(course.mean, float):
        result |= {"exact": False, "margin": walks.PRECISION}
    reports = [display.chances_report(f"{name}, left alone", "Ends", odds, note)]
    if by_round:
        fight = inquiry.state.fight
        offset, heading = (fight.round - 1, "Round") if fight else (0, "Rounds from now")
        rows: list[list[Cell]] = [[str(count + offset), display.bar(chance)] for count, chance in by_round.items()]
        reports.append(Report("", (heading, "Dead by its end"), display.thinned(rows)))
    return Answer(result | ({"beyond": beyond} if beyond else {}), reports, [Figure("dies", ("odds", "dead"))])


def _time_left(name: str, safe: int | None, *, dead: bool) -> str:
    if dead or safe is None:
        return f"{name} is dead already." if dead else f"{name} cannot die of this."
    if not safe:
        return f"{name} may die this round: help cannot wait."
    return f"Help has {counted(safe, 'round')} for sure, counting this one: {name} may die in the round after."
