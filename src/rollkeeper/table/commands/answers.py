"""Going on with the commands that wait for a roll or a choice."""

from typing import Annotated, TypeAlias

from rollkeeper.core.command import Arg, Call, Result, command
from rollkeeper.core.errors import Refusal
from rollkeeper.core.report import Report
from rollkeeper.core.words import fold, listed
from rollkeeper.dice.faces import may_be_total
from rollkeeper.dice.live import Due
from rollkeeper.dice.supply import Supply, words_in
from rollkeeper.table import permissions
from rollkeeper.table.entries import Pending
from rollkeeper.table.knowledge import seated
from rollkeeper.table.table import Context
from rollkeeper.table.waiting import needs_of, plain_title, title_of, with_needless_faces

TOPIC = "Real dice"
_STANDING_ORDERS = ("always", "never")
_NO_MORE = "no-more"

Id: TypeAlias = Annotated[int | None, Arg("Which waiting command; by default, the oldest.", low=1, high=10**12)]


@command("answer", "answer 30,7", TOPIC, scope="table", players=("for", "faces", "why", "only"))
def answer(
    context: Context,
    faces: Annotated[str, Arg("Faces in order, a choice, a verdict such as pass or fail, or auto.", rest=True)],
    *,
    id: Id = None,
    who: Annotated[str | None, Arg("Answer for this creature alone, out of order.", "name", flag="for")] = None,
    why: Annotated[str | None, Arg("Only a command that waits for the roll of this name.")] = None,
    only: Annotated[bool, Arg("Answer that one roll, and none after it.")] = False,
) -> Result:
    """Give the rolls or the choice that a command waits for. With auto, the product rolls the rest.

    A d100 may be its two d10s, as 70+3. Dice that are only added up may be their total, as total:9.
    An ability's offer also takes always or never, which then stands for its later offers.
    With no-more it is declined, and so are that creature's others, until the command next has to wait.
    """
    if context.seat.followers and who == context.seat.character:
        # A player's answer is for whichever of the creatures that they run is asked first.
        who = None
    id, pending = _find(context, id, who, why)
    due = next(due for due in permissions.due_for(context.seat, pending) if _is_meant(due, who, why))
    rolls_own = pending.rolls_own and due.who in seated(pending.seat, context.state).runs and bool(due.options)
    if due.offer and fold(faces) in _STANDING_ORDERS:
        context.play(Call("offer", {"name": due.who, "ability": due.offer, "order": fold(faces)}))
        return context.resume(id, context.pending[id], Supply((), pending.asked, due.who, rolls_own))
    if due.offer and fold(faces) == _NO_MORE:
        return context.resume(id, pending, Supply((), pending.asked, due.who, rolls_own, declines=True))
    if only:
        supply = Supply(tuple(words_in(faces)), pending.asked, due.who, rolls_own, context.seat.is_gm, due.why)
    else:
        supply = permissions.supply_for(context.seat, faces, pending.asked, who)
    if context.needs_nothing(id):
        context.log.append("Things have changed, and no roll is needed any more.")
        return context.resume(id, with_needless_faces(pending, due, supply.words), Supply())
    if not supply.auto and may_be_total(supply.words, due.count, due.sides) and due.summed == due.count:
        [face] = supply.words
        text = f"{face} is taken as one die of the {due.count}d{due.sides}."
        context.remark(text, typed=f"If it is their total, type: correct total:{face}")
    return context.resume(id, pending, supply)


@command("cancel", "cancel", TOPIC, scope="table")
def cancel(context: Context, *, id: Id = None) -> Result:
    """Drop a waiting command. Nothing of it has happened, and the log keeps any dice that fell."""
    id, pending = _find(context, id)
    is_kept = context.drop(id, "The GM cancelled it.")
    context.log.append(f"Cancelled: {plain_title(pending.command)}")
    if is_kept:
        context.log.append("The log keeps its rolls.")
        context.review_waiting()
    return {"id": id, "command": pending.command}


@command("waiting", "waiting", TOPIC, scope="table", reads=True)
def waiting(context: Context) -> Result:
    """List the rolls and choices that commands wait for."""
    pending = context.pending
    needless = set(filter(context.needs_nothing, pending))
    rows = [
        (str(id), each.command, title_of(due), "nothing any more" if id in needless else needs_of(due))
        for id, each in pending.items()
        for due in each.due
    ]
    note = "Each waits until it is answered or cancelled." if rows else "Nothing is waiting."
    context.reports.append(Report("Waiting", ("Id", "Command", "Roll", "Needs"), rows, note))
    return {"due": [due for id, each in pending.items() for due in permissions.waiting_for(context.seat, id, each)]}


def _is_meant(due: Due, who: str | None, why: str | None) -> bool:
    return who in (None, due.who) and fold(why or due.why) == fold(due.why)


def _find(context: Context, id: int | None, who: str | None = None, why: str | None = None) -> tuple[int, Pending]:
    pending = context.pending
    if id is not None and id not in pending:
        others = f"These are waiting: {listed(map(str, pending))}." if pending else "Nothing is waiting."
        raise Refusal(f"No command is waiting as number {id}: it was answered, cancelled or overtaken. {others}")
    for number, each in pending.items():
        if id in (None, number) and any(_is_meant(due, who, why) for due in permissions.due_for(context.seat, each)):
            return number, each
    whose = f" for {who}" if who else ""
    raise Refusal(f"No such roll is waiting{whose}: it may have been answered, or overtaken by events and dropped.")
