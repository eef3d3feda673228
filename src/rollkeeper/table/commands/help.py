"""Help, drawn from the commands and fields themselves."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from rollkeeper.core.command import Arg, Command, Result, command
from rollkeeper.core.commands.roster import IDENTITY
from rollkeeper.core.fields import Field
from rollkeeper.core.game import AnyGame
from rollkeeper.core.report import Report
from rollkeeper.core.words import key_of, pick
from rollkeeper.table.table import Context

EVERY_COMMAND = (
    (
        "--dice FACES",
        "Real dice, in the order that the rules ask for them; ask waits for each, players for theirs only.",
    ),
    ("--secret", "Players learn nothing of it."),
)


@command("help", "help damage", "The table", scope="table", reads=True)
def help(
    context: Context,
    topic: Annotated[str | None, Arg("A command, fields, effects or tactics.", rest=True, words="command")] = None,
) -> Result:
    """List the commands, or explain one with an example."""
    commands, game = context.table.commands, context.game
    pages = {"fields": [*IDENTITY, *game.fields], "effects": game.effect_fields}
    if topic is None:
        shown = list(commands.values())
        context.reports += _overview(commands)
    elif key_of(topic) in pages:
        fields = pages[key_of(topic)]
        context.reports.append(_fields(f"{game.title}: {key_of(topic)}", fields))
        return {"fields": {field.name: field.help for field in fields}}
    elif key_of(topic) == "tactics":
        context.reports.append(_tactics(game))
        return {"tactics": dict(_meanings(game))}
    else:
        shown = [each for name, each in commands.items() if key_of(topic) in (key_of(name), name.split()[0])]
        shown = shown or [commands[pick(topic, commands, "command")]]
        context.reports += [_page(each) for each in shown]
        if any(param.arg.words == "tactic" for each in shown for param in each.params.values()):
            context.reports.append(_tactics(game))
    return {"commands": {c.name: {"usage": c.usage, "help": c.help, "example": c.example} for c in shown}}


def _overview(commands: Mapping[str, Command]) -> list[Report]:
    topics: dict[str, list[tuple[str, str]]] = {}
    for each in commands.values():
        topics.setdefault(each.topic, []).append((each.name, each.summary))
    more = "help COMMAND gives its flags and an example. help fields and help effects list each FIELD=VALUE."
    return [
        *(Report(topic, (), rows) for topic, rows in topics.items()),
        Report("Any command", (), EVERY_COMMAND, more),
    ]


def _page(each: Command) -> Report:
    rows = [("Does", " ".join(each.help.split())), ("Usage", each.usage)]
    rows += [(param.usage.strip("[]"), param.arg.help) for param in each.params.values()]
    return Report(each.name, (), [*rows, ("Example", each.example)])


def _meanings(game: AnyGame) -> list[tuple[str, str]]:
    from rollkeeper.forecast.tactics import DEFAULT, tactics_of

    own = [(name, meaning) for name, _, meaning in tactics_of(game).explained()]
    return [(DEFAULT, "Everyone uses what they have, as well as a forecast can tell."), *own]


def _tactics(game: AnyGame) -> Report:
    return Report("Tactics", (), _meanings(game), "Join several with commas. Each side has its own.")


def _fields(title: str, fields: Sequence[Field]) -> Report:
    """Fields with the same help, such as the skills, share a row."""
    rows: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for field in fields:
        rows.setdefault((field.help, field.choices), []).append(field.name)
    cells = [(", ".join(names), meaning, ", ".join(choices)) for (meaning, choices), names in rows.items()]
    return Report(title, ("Field", "Meaning", "Choices"), cells)
