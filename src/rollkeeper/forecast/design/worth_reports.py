"""What something is worth, for people."""

from math import ceil

from rollkeeper.core.command import Result
from rollkeeper.core.report import Report
from rollkeeper.core.words import listed
from rollkeeper.forecast.reports import assumptions, sampled_percent
from rollkeeper.forecast.scores import SCORES
from rollkeeper.odds.grid import Measure

_MOST_TOLD = 3
_PHRASES = {
    "win": "the party's chance to win",
    "any_drop": "the chance that one of the party drops",
    "any_death": "the chance of a death in the party",
    "deaths": "the party's mean deaths",
    "party_hp": "the party's HP left",
    "foe_hp": "the foes' HP left",
    "rounds": "the rounds of a fight",
}


def _title(result: Result) -> str:
    return f"{result['thing']} for {listed(result['for'], most=4)}" if result["for"] else str(result["thing"])


def _number(value: float, measure: Measure, sign: str = "") -> str:
    return f"{value * 100:{sign}z.1f}" if measure.is_chance else f"{value:{sign}z.2f}"


def _margin(figure: Result, measure: Measure) -> str:
    """It is rounded up, so that none reads as 0."""
    scale = 1000 if measure.is_chance else 100
    return _number(ceil(figure["margin"] * scale) / scale, measure)


def _mean_of(value: float, measure: Measure) -> str:
    return sampled_percent(value) if measure.is_chance else _number(value, measure)


def _moved(key: str, figure: Result) -> str:
    measure = SCORES[key]
    size = f"{_number(abs(figure['change']), measure)} ± {_margin(figure, measure)}"
    span = f"from {_mean_of(figure['without'], measure)} to {_mean_of(figure['with'], measure)}"
    verb = "raises" if figure["change"] > 0 else "lowers"
    return f"{verb} {_PHRASES[key]} by {size}{' points' if measure.is_chance else ''}, {span}"


def verdict(result: Result) -> str:
    """The answer in a few sentences, with the figure that says most first."""
    title, figures, fights = _title(result), result["figures"], f"{result['fights']:,} fights"
    why = f": {'; '.join(result['unused'])}" if result["unused"] else ""
    if not result["differed"]:
        if result["used"] == 0:
            return f"{title} was never used in {fights}{why}. These fights do not say what it is worth."
        why = "It may be just like what it replaces, or bear only on other foes or on what is left out."
        return f"{title} made no difference to any of {fights}. {why}"
    win = figures["win"]
    others = [key for key, figure in figures.items() if figure["clear"] and key not in ("win", "deaths")]
    others.sort(key=lambda key: -abs(figures[key]["change"]) / figures[key]["margin"])
    moves = [_moved(key, figures[key]) for key in others[:_MOST_TOLD]]
    if win["clear"]:
        told = [f"{title} {_moved('win', win)}."]
    elif result["one_sided"]:
        ending, remedy = ("wins", "a harder") if win["with"] > 0.5 else ("loses", "an easier")
        stuck = f"The party {ending} nearly every fight either way, so its chance to win cannot move: try {remedy} one."
        lead = f"{title} {moves[0]}." if moves else f"{title} cannot be told from nothing in {fights}."
        told = [lead, *(f"It {move}." for move in moves[1:]), stuck]
    else:
        change = f"{_number(win['change'], SCORES['win'], '+')} ± {_margin(win, SCORES['win'])} points"
        if moves:
            unclear = f"Its change to the chance to win, {change}, cannot be told from nothing in {fights}."
            told = [f"{title} {moves[0]}.", *(f"It {move}." for move in moves[1:]), unclear]
        else:
            told = [f"{title} cannot be told from nothing in {fights}: the chance to win changes by {change}."]
        told.append("Four times the fights would halve the margin.")
    if result["used"] == 0:
        told.append(f"It was never used by name{why}.")
    return " ".join([*told, *result["caveats"]])


def _row(figure: Result, measure: Measure) -> tuple[str, ...]:
    change = _number(figure["change"], measure, "+") + (" points" if measure.is_chance else "")
    return (
        measure.label[0].upper() + measure.label[1:],
        _mean_of(figure["without"], measure),
        _mean_of(figure["with"], measure),
        change,
        f"± {_margin(figure, measure)}",
        "yes" if figure["clear"] else "no",
    )


def reports(result: Result) -> list[Report]:
    rows = [_row(figure, SCORES[key]) for key, figure in result["figures"].items()]
    rows += [_row(each, Measure(f"{each['pool']} spent by the {each['side']}", False)) for each in result["spent"]]
    notes = [f"{result['fights']:,} fights each way, seed {result['seed']}; {result['differed']:,} came out otherwise."]
    if result["used"]:
        notes.append(f"Mean uses in a fight: {result['used']:.3g}.")
    if any(not figure["change"] for figure in result["figures"].values()):
        notes.append("A figure with no change has a margin too, for a change too rare to have come up.")
    notes.append("Margins are 95%. Since there are many figures, all but the first must pass a wider one to be clear.")
    return [
        Report(
            f"The worth of {_title(result)}",
            ("", "Without", "With", "Change", "Margin", "Clear"),
            rows,
            " ".join(notes),
        ),
        assumptions(result, "What it rests on"),
    ]
