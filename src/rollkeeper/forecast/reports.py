"""A forecast for people."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, takewhile

from rollkeeper.core.command import Result
from rollkeeper.core.commands.staging import stem
from rollkeeper.core.report import Bar, Cell, Report
from rollkeeper.core.words import counted, listed
from rollkeeper.dice.weights import percent
from rollkeeper.forecast.costs import DAILY_USES, ITEMS
from rollkeeper.forecast.plan import MOST_ROUNDS, wilson_margin

_LISTS = {"tried": "Tried", "assumed": "Assumed", "left_out": "Left out"}
_SIDES = ("party", "ally", "foe")
_SEVERAL = 4


def sampled_percent(chance: float) -> str:
    """A sample is never certain."""
    return f"~{percent(chance)}" if chance in (0, 1) else percent(chance)


def chance_bar(chance: float, result: Result) -> Bar:
    return Bar(percent(chance) if result["exact"] else sampled_percent(chance), chance)


def in_points(margin: float) -> str:
    """
    >>> in_points(0.0058), give_or_take(0.02), give_or_take(0.01)
    ('0.58', ', give or take 2 points', ', give or take 1 point')
    """
    return f"{margin * 100:.2g}"


def so_many_points(margin: float) -> str:
    return "1 point" if in_points(margin) == "1" else f"{in_points(margin)} points"


def give_or_take(margin: float) -> str:
    return f", give or take {so_many_points(margin)}"


def lesser_remarks(result: Result) -> list[str]:
    """The remarks that are not caveats, which the headline has given already."""
    return [each for each in result["remarks"] if each not in result["caveats"]]


def basis(result: Result) -> str:
    if result["exact"]:
        return "Exact."
    how = "Simulated" if result["method"] == "simulated" else "Played command by command"
    fights = f"{result['fights']:,} {'fight' if result['fights'] == 1 else 'fights'}"
    chances = [result["any_drop"], result["any_death"]]
    chances += [each[key] for each in result["creatures"] for key in ("drop", "death")]
    widest = max(wilson_margin(chance, result["fights"]) for chance in chances)
    # A sample stops at the margin of the chance to win, which is narrow when that is near certain.
    others = f" for the win, and up to {in_points(widest)} for the rest" if widest > result["margin"] + 0.01 else ""
    return f"{how}: {fights}, seed {result['seed']}, 95% margin {so_many_points(result['margin'])}{others}."


def headline(result: Result) -> str:
    """The forecast in a sentence, followed by the assumptions that may decide it."""
    return " ".join([verdict(result), *result["caveats"]])


def verdict(result: Result) -> str:
    if result["endless"] == 1:
        why = "neither side can bring the other down" if result["exact"] else f"none ended in {MOST_ROUNDS} rounds"
        return f"This fight cannot end: {why}."
    if result["rounds"] and result["rounds"]["high"] == 0:
        return f"The fight is decided already: the party has {'won' if result['win'] else 'lost'}."
    never = f" In {percent(result['endless'])}, the fight does not end." if result["endless"] else ""
    if result["win"] in (0, 1) and not result["exact"]:
        return f"The party won {'all' if result['win'] else 'none'} of {result['fights']:,} simulated fights.{never}"
    within = give_or_take(result["margin"]) if result["method"] == "played" else ""
    return f"The party wins {percent(result['win'])} of the time{within}.{never}"


def forecast_reports(result: Result) -> list[Report]:
    unused = _unused(result, "Unused", foe=False), _unused(result, "Unused by the foes", foe=True)
    reports = _summary(result), _fates(result), _spending(result), _used(result), *unused, assumptions(result)
    return [report for report in reports if report.rows]


def _summary(result: Result) -> Report:
    never = "It never ends" if result["exact"] else f"Not over in {MOST_ROUNDS} rounds"
    labels = {"win": "The party wins", "lose": "The party loses", "endless": never}
    labels |= {"any_drop": "Someone in it drops", "any_death": "Someone in it dies", "all_dead": "All of it dies"}
    rows: list[tuple[str, Cell]] = [
        (label, chance_bar(result[key], result)) for key, label in labels.items() if key != "endless" or result[key]
    ]
    rows.append(("Its HP left", Bar(percent(result["party_hp"]), result["party_hp"])))
    if cost := cost_in_words(result["costs"]):
        rows.append(("It costs", f"{cost}, on average"))
    if (rounds := result["rounds"]) and rounds["high"]:
        span = counted(rounds["high"], "round")
        if rounds["low"] < rounds["high"]:
            span = f"{rounds['low']} to {span}"
        rows.append(("Rounds", f"{rounds['mean']:.1f} on average; nine fights in ten take {span}"))
    return Report("Forecast", (), rows, " ".join([basis(result), *lesser_remarks(result)]))


def cost_in_words(costs: Result) -> str:
    """
    >>> mana = {"name": "Mana", "kind": "mana", "spent": 12.26, "had": 40}
    >>> cost_in_words({"hp": 31.4, "daily_uses": 2, "items": 0, "mana": 12.26, "pools": [mana]})
    '31 HP, 2.0 daily uses and 12 of 40 Mana'
    """
    names = {"hp": "HP", DAILY_USES: "daily uses", ITEMS: "items"}
    parts = [f"{_amount(costs[kind])} {name}" for kind, name in names.items() if costs[kind] > 0]
    parts += [_drawn(pool) for pool in costs["pools"] if pool["kind"] not in names]
    return listed(parts) if parts else ""


def _drawn(pool: Result) -> str:
    return f"{_amount(pool['spent'])} of {pool['had']} {pool['name']}"


def _amount(mean: float) -> str:
    return f"{mean:.0f}" if mean >= 9.95 else f"{mean:.1f}" if mean >= 0.05 else "under 0.1"


def _fates(result: Result) -> Report:
    creatures = sorted(result["creatures"], key=lambda each: _SIDES.index(each["side"]))
    rows: list[tuple[Cell, ...]] = []
    for group in _alike(creatures, result["margin"]):
        first = group[0]
        drop, death, hp = (sum(each[key] for each in group) / len(group) for key in ("drop", "death", "hp"))
        name = f"{stem(first['name'])} x{len(group)}, each" if group[1:] else first["name"]
        left = Bar(f"{hp:.1f}/{first['max_hp']}", hp / first["max_hp"])
        title = f"{name} (ally)" if first["side"] == "ally" else name
        rows.append((title, chance_bar(drop, result), chance_bar(death, result), left))
    return Report("Each creature", ("Name", "Drops", "Dies", "Mean HP left"), rows)


def _alike(creatures: list[Result], margin: float) -> Iterator[list[Result]]:
    """Several foes of one kind share a row, if their fates differ by no more than the sample can tell."""

    def kind(each: Result) -> tuple[object, ...]:
        return (stem(each["name"]), each["max_hp"]) if each["foe"] else (each["name"],)

    for _, same in groupby(creatures, kind):
        group = list(same)
        shares = zip(*((each["drop"], each["death"], each["hp"] / each["max_hp"]) for each in group), strict=True)
        if len(group) >= _SEVERAL and all(max(each) - min(each) <= 2 * margin for each in shares):
            yield group
        else:
            yield from ([each] for each in group)


def _spending(result: Result) -> Report:
    spenders = (each for each in result["creatures"] if each["costs"]["pools"])
    rows = [
        (each["name"], ", ".join(map(_drawn, each["costs"]["pools"])))
        for each in sorted(spenders, key=lambda each: _SIDES.index(each["side"]))
    ]
    return Report("Spent, on average", (), rows)


def _used(result: Result) -> Report:
    """Foes of a kind share a row, which has the mean for one of them."""
    creatures = sorted(result["creatures"], key=lambda each: _SIDES.index(each["side"]))
    kinds = {each["name"]: stem(each["name"]) if each["foe"] else each["name"] for each in creatures}
    sizes, times = Counter(kinds.values()), {kind: defaultdict[str, float](float) for kind in kinds.values()}
    for each in result["used"]:
        if kind := kinds.get(each["name"]):
            times[kind][each["ability"]] += each["times"] / sizes[kind]
    rows = [
        (
            f"{kind} x{sizes[kind]}, each" if sizes[kind] > 1 else kind,
            ", ".join(f"{title} {_amount(own[title])}" for title in sorted(own, key=own.__getitem__, reverse=True)),
        )
        for kind, own in times.items()
        if own
    ]
    return Report("Used, times in a fight", (), rows)


def _unused(result: Result, title: str, *, foe: bool) -> Report:
    """A row for each reason. An ability names its owners only if another has used it, or has another reason."""
    by_reason: dict[str, list[Result]] = {}
    foes = {each["name"] for each in result["creatures"] if each["foe"]}
    fates = {(each["ability"], "used") for each in result["used"] if (each["name"] in foes) == foe}
    for each in (each for each in result["unused"] if (each["name"] in foes) == foe):
        by_reason.setdefault(each["reason"], []).append(each)
        fates.add((each["ability"], each["reason"]))
    kinds_of_fate, rows = Counter(ability for ability, _ in fates), []
    for unused in by_reason.values():
        owners: dict[str, list[str]] = {}
        for each in unused:
            owners.setdefault(each["ability"], []).append(stem(each["name"]))
        titles = (
            f"{ability} ({listed(dict.fromkeys(names))})" if kinds_of_fate[ability] > 1 else ability
            for ability, names in owners.items()
        )
        rows.append((_common_start(each["why"] for each in unused), ", ".join(titles)))
    return Report(title, (), rows)


def _common_start(clauses: Iterable[str]) -> str:
    """
    >>> _common_start(["no occasion came (it needs a Rage)", "no occasion came when it was worth more"])
    'No occasion came'
    """
    columns = zip(*(clause.partition(" (")[0].split() for clause in clauses), strict=False)
    text = " ".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns))
    return text[:1].upper() + text[1:]


def assumptions(result: Result, title: str = "What the forecast rests on") -> Report:
    return Report(title, (), [(label, " ".join(result[key])) for key, label in _LISTS.items() if key in result])


def margins(widest: float, seed: int) -> str:
    sampled = f"Simulated where not exact: seed {seed}, 95% margin at most {so_many_points(widest)}."
    return sampled if widest else "Exact."
