"""The builder's answer for people."""

from rollkeeper.core.command import Result
from rollkeeper.core.report import Cell, Report
from rollkeeper.core.words import listed, printable
from rollkeeper.dice.weights import percent
from rollkeeper.forecast.plan import RISKS
from rollkeeper.forecast.preparation.count_search import HOPELESS
from rollkeeper.forecast.reports import assumptions, chance_bar, give_or_take, in_points, lesser_remarks

_OTHER_RISKS = {"lose": "A loss", "any_drop": "A drop", "any_death": "A death"}
_OFTEN_ENDLESS = 0.05
_SEVERAL_CLOSE = 3
_BEYOND_HP = 0.1
"""If lost fights left no HP, the share left could not pass the share of other fights. Past this, it is told."""


def _risk_of(row: Result) -> str:
    return chance_bar(row["risk"], row).text


def _best(result: Result) -> Result:
    rows: list[Result] = result["rows"]
    return next(row for row in rows if row["count"] == result["count"])


def so_far(result: Result, kind: str) -> str:
    return f"Of the numbers tried so far, {kind} x{result['count']} is the closest: {_risk_of(_best(result))}."


def advice(result: Result, kind: str) -> list[str]:
    """The answer with all that qualifies it, and then the line that saves it."""
    best = _best(result)
    endless = [f"In {percent(best['endless'])}, the fight does not end."] if best["endless"] > _OFTEN_ENDLESS else []
    text = " ".join(
        [*_doubt(result), _choice(result, kind), *_limits(result), *_neighbours(result), *endless, *result["caveats"]]
    )
    return [text, *([f"To save it: {printable(result['save'])}"] if result["save"] else [])]


def _doubt(result: Result) -> list[str]:
    if result["exact"] or len(result["close"]) <= _SEVERAL_CLOSE:
        return []
    counts = [result["count"], *result["close"]]
    return [f"These fights are too few to tell: the closest may be anywhere from x{min(counts)} to x{max(counts)}."]


def _choice(result: Result, kind: str) -> str:
    best, chance = _best(result), f"chance that {RISKS[result['of']][1]}"
    wanted, foes = f"a {percent(result['wanted'])} {chance}", f"{kind} x{result['count']}"
    if not result["save"]:
        return f"There is no number to recommend for {wanted}: it is {_risk_of(best)} even with {foes}."
    within = "" if best["exact"] else give_or_take(best["risk_margin"])
    return f"{foes} comes closest to {wanted}: {_risk_of(best)}{within}."


def _limits(result: Result) -> list[str]:
    last = result["rows"][-1]
    if result["reached"]:
        has_room = result["count"] == last["count"] and not result["wanted"]
        return [f"More than {last['count']} were not tried, and may be as safe."] if has_room else []
    if result["risk"] > result["wanted"]:
        return ["Even one is riskier than that; try a weaker foe."]
    if _best(result)["lose"] > HOPELESS or last["lose"] > HOPELESS:
        return ["No number reaches it before the party has no hope of winning; try another risk."]
    return [f"No number up to {last['count']} reaches it; try a stronger foe, or allow more of them."]


def _neighbours(result: Result) -> list[str]:
    """Those that may be as close or, if the best is far from what was wanted, the number on the other side."""
    rows, wanted = {row["count"]: row for row in result["rows"]}, result["wanted"]
    if rivals := [f"x{count} ({_risk_of(rows[count])})" for count in result["close"]]:
        if result["exact"]:
            return [f"Just as close: {listed(rivals)}."]
        return [] if _doubt(result) else [f"The margin cannot tell it from {listed(rivals, 'or')}."]
    step = 1 if result["risk"] < wanted else -1
    other = rows.get(result["count"] + step)
    if other and result["reached"] and abs(result["risk"] - wanted) > max(wanted / 2, result["risk_margin"]):
        return [f"With one {'more' if step > 0 else 'fewer'} it is {_risk_of(other)}; a weaker foe gives finer steps."]
    return []


def builder_reports(result: Result, kind: str) -> list[Report]:
    risk, words = RISKS[result["of"]]
    others = {key: title for key, title in _OTHER_RISKS.items() if key != risk}
    rows: list[tuple[Cell, ...]] = [
        (
            f"{row['count']} closest" if row["count"] == result["count"] and result["save"] else str(row["count"]),
            chance_bar(row[risk], row),
            "exact" if row["exact"] else in_points(row["risk_margin"]),
            *(chance_bar(row[key], row).text for key in others),
            percent(row["party_hp"]),
            "-" if row["rounds"] is None else f"{row['rounds']:.1f}",
        )
        for row in result["rows"]
    ]
    columns = ("Foes", words.capitalize(), "Margin", *others.values(), "HP left", "Rounds")
    notes = ["Exact." if result["exact"] else f"Simulated with seed {result['seed']}. Margins are 95%, in points."]
    if len(rows) < result["rows"][-1]["count"]:
        notes.append("It tries only the numbers that lead to the answer, unless it is given the most to try.")
    if any(row["party_hp"] > 1 - row["lose"] + _BEYOND_HP for row in result["rows"]):
        notes.append("The party often falls with HP left, by harm that takes none away.")
    notes += lesser_remarks(result)
    return [Report(f"Against {kind}", columns, rows, " ".join(notes)), assumptions(result)]
