"""`odds` before any command."""

from collections.abc import Hashable, Mapping
from fractions import Fraction
from textwrap import shorten
from typing import Annotated, get_args

from msgspec.structs import replace

from rollkeeper.core import binding
from rollkeeper.core.command import Arg, Call, Result
from rollkeeper.core.creature import Status
from rollkeeper.core.errors import Code, Refusal
from rollkeeper.core.panel import actor_of, title_of
from rollkeeper.core.report import Cell, Report
from rollkeeper.core.words import spoken
from rollkeeper.dice.weights import Weights, percent, tally
from rollkeeper.odds import display, sampling
from rollkeeper.odds.asking import question
from rollkeeper.odds.display import amount, as_numbers, is_numeric, worded
from rollkeeper.odds.inquiry import Answer, Figure, Inquiry
from rollkeeper.odds.outcomes import Outcomes
from rollkeeper.odds.paths import ValuePath

_ALWAYS = ("status", "hp")


@question("odds", "odds damage Kara 3d8+6")
def odds(
    inquiry: Inquiry,
    command: Annotated[Call, Arg("Any command that rolls.")],
    *,
    of: Annotated[str | None, Arg("A key of the command's result, or NAME.key of a sheet afterwards.")] = None,
) -> Answer:
    """Give the exact chances of a command, from the campaign as it stands. Nothing changes."""
    asked = inquiry.commands[command.command]
    if asked.scope != "scene":
        remedy = "Leave out the first odds." if asked.name.startswith("odds") else "Try: odds damage NAME 2d6"
        raise Refusal(f"{asked.name} plays no rule of the game, so it has no odds.", code=Code.NO_ODDS, typed=remedy)
    inquiry, outcomes, supposed = _in_turn(inquiry, command, of)
    creatures: dict[str, dict[ValuePath, Weights[Hashable]]] = {}
    if outcomes.field:
        headline, others = {outcomes.field: outcomes.of(outcomes.field)}, {}
    else:
        results = {ValuePath(None, path): outcomes.of(ValuePath(None, path)) for path in outcomes.result_paths()}
        headline = {f: w for key in asked.headline for f, w in results.items() if f.path[-1] == key and _has_a_value(w)}
        others = {field: each for field, each in results.items() if field not in headline and len(each.outcomes) > 1}
        names = _concerned(command, outcomes, bool(headline))
        for index, name in enumerate(names):
            inquiry.part(2, 3).progress(index / len(names))
            creatures[name] = _changes(inquiry, outcomes, name)
    sheets = {field: weights for changes in creatures.values() for field, weights in changes.items()}
    ranked = sorted(sheets, key=lambda field: (len(sheets[field].outcomes) == 1, field.path[0] != "status"))
    fields = {field: _ordered(weights) for field, weights in (headline | sheets | others).items()}
    if not fields:
        message = f"{asked.name} rolls nothing here and changes nobody, so it has no odds. Just give the command."
        raise Refusal(message, code=Code.NO_ODDS)
    first = next(iter([*headline, *ranked, *others]))
    title = shorten(binding.worded(command, inquiry.commands), 100, placeholder=" ...")
    is_one_fate = len(creatures) == 1 and first.path == ("status",) and len(fields[first].outcomes) > 1
    charted = list(headline) or ([first] if is_one_fate or not creatures else [])
    reports = _headlines(title, {field: fields[field] for field in charted})
    if creatures:
        amounts = [
            f"{_label(field).capitalize()}: {_in_brief(each)}." for field, each in others.items() if is_numeric(each)
        ]
        reports.append(
            _afterwards(inquiry, creatures, "Afterwards" if reports else f"After {title}", " ".join(amounts))
        )
    reports[-1] = replace(reports[-1], note=" ".join(filter(None, (supposed, reports[-1].note, *_notes(outcomes)))))
    return Answer(_result(outcomes, first, fields), reports, _figures(first, fields[first], alone=of is not None))


def _in_turn(inquiry: Inquiry, command: Call, of: str | None) -> tuple[Inquiry, Outcomes, str]:
    """Whoever asks out of turn is planning ahead, so they are answered as if the turn were theirs, and told so."""
    try:
        return inquiry, Outcomes(inquiry, command, of), ""
    except Refusal as refusal:
        actor = command.args.get("by") or command.args.get(actor_of(inquiry.commands[command.command]) or "")
        if refusal.code is not Code.OUT_OF_TURN or not isinstance(actor, str):
            raise
    handed, _ = inquiry.play(Call("fight turn", {"name": actor}), sampling.seeded())
    inquiry = replace(inquiry, state=handed.state())
    return inquiry, Outcomes(inquiry, command, of), f"It is not {actor}'s turn: these are the odds as if it were."


def _has_a_value(weights: Weights[Hashable]) -> bool:
    return list(weights.outcomes) != [None]


def _concerned(command: Call, outcomes: Outcomes, has_headline: bool) -> list[str]:
    """Whoever the command is aimed at comes first. With no headline, it is an answer that they will not change."""
    aimed = [command.args.get("target"), command.args.get("name"), *command.args.get("names", ())]
    affected = outcomes.affected()
    if not has_headline and outcomes.rolls:
        affected += [name for name in outcomes.followed if name not in affected and (name in aimed or not affected)]
    if command.args.get("at") or command.args.get("toward"):
        aimed = [name for name in affected if name != command.args.get("name")]
    return sorted(affected, key=lambda name: aimed.index(name) if name in aimed else len(aimed))


def _ordered(weights: Weights[Hashable]) -> Weights[Hashable]:
    return display.in_order(weights, get_args(Status))


def _changes(inquiry: Inquiry, outcomes: Outcomes, name: str) -> dict[ValuePath, Weights[Hashable]]:
    """A creature's status and HP afterwards, and whatever else may differ from now, but for derived numbers."""
    sheets, total = outcomes.sheets(name)
    before = _sheet_now(inquiry, name)
    keys = dict.fromkeys(_ALWAYS)
    watched = [key for key in (*(field.name for field in inquiry.game.fields), "conditions", "hex") if key in before]
    differing = {key for sheet, _ in sheets if sheet for key in watched if sheet.get(key) != before[key]}
    keys |= {key: None for key in watched if key in differing}
    changes: dict[ValuePath, Weights[Hashable]] = {}
    for key in keys:
        if not isinstance(before.get(key), dict | list):
            changes[ValuePath(name, (key,))] = tally(((sheet.get(key), weight) for sheet, weight in sheets), total)
        elif key == "conditions":
            held = [(sheet.get(key, ()), weight) for sheet, weight in sheets]
            for label in {each: None for labels, _ in held for each in (*labels, *before[key])}:
                has: Weights[Hashable] = tally(((label in labels, weight) for labels, weight in held), total)
                if list(has.outcomes) != [label in before[key]]:
                    changes[ValuePath(name, (key, label))] = has
    return changes


def _sheet_now(inquiry: Inquiry, name: str) -> Result:
    creature = inquiry.state.creatures.get(name)
    return inquiry.game.sheet_in(inquiry.state, creature) if creature else {}


def _words(*keys: str) -> str:
    """Initials are in capitals."""
    return " ".join(word.upper() if title_of(word).isupper() else word for word in spoken(" ".join(keys)).split())


def _label(field: ValuePath) -> str:
    key = _words(*field.path)
    return f"{field.name}'s {key}" if field.name else key


def _headlines(title: str, fields: Mapping[ValuePath, Weights[Hashable]]) -> list[Report]:
    """A result that is given for each of several creatures, as `checks.Kara.passed` is, makes one table."""
    if len(fields) > 1 and all(len(field.path) == 3 for field in fields):
        keys = list({field.path[2]: None for field in fields})
        rows: dict[str, list[Cell]] = {}
        for field, weights in fields.items():
            cell = display.bar(weights.chance(bool)) if _is_yes_or_no(weights) else _in_brief(weights)
            rows.setdefault(field.path[1], [field.path[1]]).append(cell)
        return [Report(title, ("Name", *(key.capitalize() for key in keys)), list(rows.values()))]
    reports = []
    for field, weights in fields.items():
        heading = _label(field)[0].upper() + _label(field)[1:]
        if numbers := as_numbers(weights):
            reports.append(display.numbers_report(title, heading, numbers, f"Mean {amount(numbers.mean())}."))
        else:
            reports.append(display.chances_report(title, heading, weights.chances()))
        title = ""
    return reports


def _is_yes_or_no(weights: Weights[Hashable]) -> bool:
    return all(isinstance(value, bool) for value in weights.outcomes)


def _in_brief(weights: Weights[Hashable]) -> str:
    if len(weights.outcomes) == 1:
        return worded(next(iter(weights.outcomes)))
    if numbers := as_numbers(weights):
        return f"mean {amount(numbers.mean())} ({min(numbers.outcomes)} to {max(numbers.outcomes)})"
    return ", ".join(f"{worded(value)} {percent(chance)}" for value, chance in _ordered(weights).chances().items())


def _afterwards(
    inquiry: Inquiry, creatures: Mapping[str, Mapping[ValuePath, Weights[Hashable]]], title: str, note: str
) -> Report:
    rows = []
    for name, changes in creatures.items():
        status, hp, *rest = changes.items()
        also = [_change(field, weights) for field, weights in rest]
        before = inquiry.state.creatures.get(name)
        rows.append([name, str(before.hp) if before else "", _in_brief(hp[1]), _in_brief(status[1]), "; ".join(also)])
    return Report(title, ("Name", "HP now", "HP after", "Status", "Also"), rows, note)


def _change(field: ValuePath, weights: Weights[Hashable]) -> str:
    label = _words(field.path[-1])
    if not _is_yes_or_no(weights):
        return f"{label} {_in_brief(weights)}"
    chance = weights.chance(bool)
    return label if chance == 1 else f"{label} {percent(chance)}" if chance else f"{label} ends"


def _notes(outcomes: Outcomes) -> list[str]:
    reasons = {why: weight for why, weight in outcomes.refusals.outcomes.items() if why}
    notes = []
    if reasons:
        refused, commonest = percent(outcomes.refusals.chance(bool)), max(reasons, key=reasons.__getitem__)
        notes.append(f"It is refused {refused} of the time, and then nothing changes. {commonest}")
    if outcomes.trials:
        notes.append(display.simulated(outcomes.trials))
    return [*notes, display.left_out(outcomes.beyond), "" if outcomes.rolls else "Nothing is rolled: this is certain."]


def _result(outcomes: Outcomes, first: ValuePath, fields: Mapping[ValuePath, Weights[Hashable]]) -> Result:
    """Simulated chances are floats, so that none can be taken for exact."""

    def as_given(number: Fraction) -> Fraction | float:
        return float(number) if outcomes.trials else number

    chances = {str(field): {v: as_given(p) for v, p in weights.chances().items()} for field, weights in fields.items()}
    means = {str(field): as_given(numbers.mean()) for field, each in fields.items() if (numbers := as_numbers(each))}
    result: Result = {"of": str(first), "odds": chances[str(first)], "exact": not outcomes.trials}
    optional = {
        "mean": means.get(str(first)),
        "margin": outcomes.trials and sampling.margin(outcomes.trials),
        "beyond": outcomes.beyond or None,
        "refused": as_given(outcomes.refusals.chance(bool)) or None,
    }
    result |= {key: value for key, value in optional.items() if value is not None}
    return result if outcomes.field else {**result, "fields": chances, "means": means}


def _figures(field: ValuePath, weights: Weights[Hashable], *, alone: bool) -> list[Figure]:
    """Among several fields it goes by its own name, since another may come first in the next cell of a table."""
    chances, mean = (("odds",), ("mean",)) if alone else (("fields", str(field)), ("means", str(field)))
    if is_numeric(weights):
        return [Figure(f"{_label(field)} (mean)", mean, is_chance=False)]
    if _is_yes_or_no(weights):
        return [Figure(_label(field), (*chances, True))]
    return [Figure(f"{_label(field)} {worded(value)}", (*chances, value)) for value in weights.outcomes]
