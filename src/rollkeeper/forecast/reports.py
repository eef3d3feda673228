"""A forecast for people."""

from rollkeeper.core.command import Result
from rollkeeper.core.report import Bar, Cell, Report
from rollkeeper.core.words import counted
from rollkeeper.dice.weights import percent
from rollkeeper.forecast.plan import MOST_ROUNDS


def chance_bar(chance: float) -> Bar:
    return Bar(percent(chance), chance)


def basis(result: Result) -> str:
    if result["exact"]:
        return "Exact."
    how = "Simulated" if result["method"] == "simulated" else "Played command by command"
    fights = f"{result['fights']:,} {'fight' if result['fights'] == 1 else 'fights'}"
    return f"{how}: {fights}, seed {result['seed']}, 95% margin {result['margin'] * 100:.2g} points."


def verdict(result: Result) -> str:
    """The forecast in a sentence."""
    if result["endless"] == 1:
        why = "neither side can bring the other down" if result["exact"] else f"none ended in {MOST_ROUNDS} rounds"
        return f"This fight cannot end: {why}."
    if result["rounds"]["high"] == 0:
        return f"The fight is decided already: the party has {'won' if result['win'] else 'lost'}."
    return f"The party wins {percent(result['win'])} of the time."


def forecast_reports(result: Result, title: str) -> list[Report]:
    never = "It never ends" if result["exact"] else f"Not over in {MOST_ROUNDS} rounds"
    labels = {"win": "The party wins", "lose": "The party loses", "endless": never}
    labels |= {"any_drop": "Someone in it drops", "any_death": "Someone in it dies", "all_dead": "All of it dies"}
    rows: list[tuple[str, Cell]] = [
        (label, chance_bar(result[key])) for key, label in labels.items() if key != "endless" or result[key]
    ]
    rows.append(("Its HP left", chance_bar(result["party_hp"])))
    if (rounds := result["rounds"]) and rounds["high"]:
        span = f"{rounds['low']} to " * (rounds["low"] < rounds["high"]) + counted(rounds["high"], "round")
        rows.append(("Rounds", f"{rounds['mean']:.1f} on average; nine fights in ten take {span}"))
    fates = [
        (
            each["name"],
            chance_bar(each["drop"]),
            chance_bar(each["death"]),
            Bar(f"{each['hp']:.1f}/{each['max_hp']}", each["hp"] / each["max_hp"]),
        )
        for each in sorted(result["creatures"], key=lambda each: each["foe"])
    ]
    return [
        Report(title, (), rows, " ".join([basis(result), *result["remarks"]])),
        Report("Each creature", ("Name", "Drops", "Dies", "Mean HP left"), fates),
        assumptions(result),
    ]


def assumptions(result: Result) -> Report:
    rows = [(label, text) for key, label in _LISTS.items() for text in result[key]]
    return Report("What the forecast rests on", (), rows)


_LISTS = {"assumed": "Assumed", "left_out": "Left out"}
