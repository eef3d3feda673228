"""Undo, redo, the log and backups."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from rollkeeper.core.command import Arg, Result, command
from rollkeeper.core.errors import Refusal
from rollkeeper.core.report import Report
from rollkeeper.core.request import GM
from rollkeeper.core.words import listed
from rollkeeper.dice.events import Event
from rollkeeper.store.journal import Row
from rollkeeper.table.entries import Entry, entry_in, entry_text, now, subject_of
from rollkeeper.table.permissions import lines_for
from rollkeeper.table.reply import Line
from rollkeeper.table.table import Context
from rollkeeper.table.waiting import plain_title, title_of

TOPIC = "The table"


@command("undo", "undo", TOPIC, scope="table")
def undo(context: Context) -> Result:
    """Take back the last command, with all that followed from it.

    A turn that autoplay has played counts as one command.
    In the shell and at the web table, that may be one which still waits for dice. A script's undo passes over those.
    """
    if context.table.journal.head().undo is None and context.pending:
        raise Refusal("There is nothing to undo, but a roll still waits.", typed="To drop its command, use cancel.")
    result = _revert(context, "undo")
    for id, pending in context.pending.items():
        text = f"A roll still waits: {listed(map(title_of, pending.due))}, for {plain_title(pending.command)}."
        context.remark(text, typed=f"To drop that, use cancel --id {id}.")
    return result


@command("redo", "redo", TOPIC, scope="table")
def redo(context: Context) -> Result:
    """Bring back what was undone, with the same dice."""
    return _revert(context, "redo")


def _revert(context: Context, kind: Literal["undo", "redo"]) -> Result:
    journal = context.table.journal
    target = getattr(journal.head(), kind)
    if target is None:
        raise Refusal(
            "There is nothing to undo." if kind == "undo" else "There is nothing to redo. Only an undo can be redone."
        )
    series = subject_of(journal, target).series
    for id, pending in list(context.pending.items()):
        if kind == "undo" and pending.series and pending.series.id == series:
            context.drop(id, "The GM took the turn back.")
            context.log.append(f"Cancelled: {plain_title(pending.command)}")
    result = _revert_one(context, kind, journal.entry(target))
    while series and (target := getattr(journal.head(), kind)) and subject_of(journal, target).series == series:
        result = _revert_one(context, kind, journal.entry(target))
    context.review_waiting()
    return result


def _revert_one(context: Context, kind: Literal["undo", "redo"], reverted: Row) -> Result:
    journal = context.table.journal
    subject = subject_of(journal, reverted.id)
    line = f"{kind.capitalize()}ne: {plain_title(subject.command)}"
    journal.revert(reverted, kind, entry_text(Entry(now(), kind, [Event(line)])))
    context.tell(Line(line, logged=True))
    if kind == "redo":
        context.tell(*lines_for(GM, subject.events, logged=True))
    return {"entry": reverted.subject, "command": subject.command}


@command("log", "log --last 5", TOPIC, scope="table", reads=True)
def log(
    context: Context,
    *,
    last: Annotated[int, Arg("How many entries.", low=1)] = 20,
    public: Annotated[bool, Arg("Only what the players have seen.")] = False,
) -> Result:
    """Show the latest entries, with their arithmetic."""
    with context.table.transaction() as journal:
        entries = [logged(row, public=public) for row in journal.latest(last, public=public)]
    if public:
        rows = [[_local(entry["at"]), "\n".join(entry["lines"])] for entry in entries]
    else:
        rows = [[f"{entry['id']}  {_local(entry['at'])}", _told(entry)] for entry in entries]
    context.reports.append(Report("Log", (), rows, "" if rows else "Nothing has happened yet."))
    return {"entries": entries}


def logged(row: Row, *, public: bool = False) -> Result:
    entry = entry_in(row)
    if public:
        return {"at": entry.at, "lines": entry.public_lines}
    lines = [event.text for event in entry.events]
    marks = {"undone": bool(row.undone), "secret": entry.secret, "unfinished": entry.unfinished and bool(entry.tape)}
    return {"id": row.id, "at": entry.at, "command": entry.command, "lines": lines, "by": entry.seat.character, **marks}


def _told(entry: Result) -> str:
    marks = "".join(f" ({mark})" for mark in ("undone", "secret", "unfinished") if entry[mark])
    return "\n".join([f"> {entry['command']}{marks}", *entry["lines"]])


def _local(at: str) -> str:
    return datetime.fromisoformat(at).astimezone().strftime("%d %b %H:%M")


@command("backup", "backup", TOPIC, scope="table", reads=True)
def backup(
    context: Context,
    file: Annotated[str | None, Arg("A new file; by default, a dated one in a backups folder.", words="file")] = None,
) -> Result:
    """Copy the whole campaign, history included. It is safe while others play."""
    source = context.table.journal.path
    if file is not None:
        path = Path(file).expanduser()
    elif source is not None:
        path = source.parent / "backups" / f"{source.stem}-{datetime.now():%Y%m%d-%H%M%S-%f}{source.suffix}"
    else:
        raise Refusal("This campaign has no file of its own.", typed="Name one: backup FILE")
    with context.table.transaction() as journal:
        journal.copy_to(path)
    context.log.append(f"The campaign is copied to {path}.")
    return {"file": str(path)}
