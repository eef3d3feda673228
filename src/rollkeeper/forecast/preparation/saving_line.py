"""The command that saves what the builder recommends, so that it forecasts at the risk that was shown."""

import re
from itertools import count

from rollkeeper.core.command import Args
from rollkeeper.core.commands import staging
from rollkeeper.core.commands.encounters import LONGEST_LABEL
from rollkeeper.core.encounters import FOES, PARTY, encounters_of
from rollkeeper.core.words import key_of
from rollkeeper.forecast.scenario import Scenario, enlist
from rollkeeper.forecast.tactics import DEFAULT
from rollkeeper.odds.inquiry import Inquiry
from rollkeeper.odds.sampling import Average

_FLAGS = {PARTY: "tactics", FOES: "foe_tactics"}
_ROOM_FOR_A_NUMBER = 7


def saving_of(inquiry: Inquiry, scenario: Scenario) -> Args:
    """The arguments of `encounter add`, under a label that is free."""
    kind, dice = scenario.against, Average()
    assert kind is not None
    scene = staging.backstage(inquiry.game, inquiry.state, dice)
    beside = scenario.encounter and staging.find_encounter(scene, scenario.encounter)[0]
    enlist(scene, inquiry.state, scenario)
    wanted = f"{f'{beside} and ' if beside else ''}{kind.name} x{scenario.count}"[: LONGEST_LABEL - _ROOM_FOR_A_NUMBER]
    taken = set(map(key_of, scene.shelf(encounters_of(inquiry.game))))
    labels = (f"{wanted} ({number})" if number > 1 else wanted for number in count(1))
    args = {
        "label": next(label for label in labels if key_of(label) not in taken),
        "name": kind.name,
        "template": kind.template,
        "fields": dict(kind.fields),
        "count": scenario.count,
        "with": beside,
        "average": dice.rolled > 0,
    }
    for side, flag in _FLAGS.items():
        overrules = beside and side not in scenario.as_saved
        args[flag] = ",".join(sorted(getattr(scenario.plan.tactics, side))) or (DEFAULT if overrules else None)
    return {key: value for key, value in args.items() if value}


def as_line(args: Args) -> str:
    """
    >>> as_line({"label": "Orc x2", "name": "Orc", "fields": {"weapon": "axe: d8"}, "count": 2, "average": True})
    'encounter add "Orc x2" Orc "weapon=axe: d8" --count 2 --average'
    """
    words = ["encounter", "add"]
    for key, value in args.items():
        if key == "fields":
            words += [f"{field}={text}" for field, text in value.items()]
        elif key in ("label", "name", "template"):
            words.append(value)
        else:
            words += [f"--{key.replace('_', '-')}", *([] if value is True else [str(value)])]
    return " ".join(word if re.fullmatch(r"[\w=,+-]+", word) else f'"{word}"' for word in words)
