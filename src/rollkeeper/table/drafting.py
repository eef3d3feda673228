"""What a player and the GM do with a draft: answer, change an answer, send it in, send it back, and land it."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.errors import Refusal
from rollkeeper.core.names import valid_name
from rollkeeper.core.request import Request, Seat
from rollkeeper.core.words import plain_text
from rollkeeper.dice.live import LiveDice
from rollkeeper.dice.supply import Supply
from rollkeeper.table import drafts
from rollkeeper.table.drafts import GMS_NEWCOMER, NEWCOMER, Draft, Standing, drafts_in, keep_draft
from rollkeeper.table.hosting import Host
from rollkeeper.table.permissions import Forbidden
from rollkeeper.table.table import Table

LONGEST_NOTE = 300


class Change(Struct, frozen=True):
    """`revision` is that of the draft which was on show, so that nobody answers or approves what they have not seen."""

    change: Literal["look", "name", "answer", "back", "revisit", "discard", "send", "return", "approve"]
    value: str = ""
    revision: int = 0


def standing_for(table: Table, seat: Seat, key: str) -> Standing:
    with table.transaction() as journal:
        state, draft = table.state(), drafts_in(journal).get(key, Draft())
    scene = drafts.scene_for(seat, table.game, state)
    standing = drafts.standing_of(drafts.builder_in(scene, table.game), scene, key, draft)
    return standing if seat.is_gm else drafts.without_secrets(standing, scene)


def make_change(host: Host, seat: Seat, key: str, wanted: Change) -> None:
    if wanted.change in ("return", "approve") and not seat.is_gm:
        raise Forbidden("Only the GM can approve a draft, or send it back.")
    with host.table.transaction(write=True) as journal:
        standing = standing_for(host.table, seat, key)
        if wanted.revision != standing.draft.revision:
            raise Refusal("The draft has changed since this page was drawn. Look at it again.")
        if wanted.change == "discard" and seat.is_gm:
            keep_draft(journal, key, None)
            return
        draft = _changed(host, seat, standing, wanted)
        keep_draft(journal, key, replace(draft, revision=standing.draft.revision + 1))


def _changed(host: Host, seat: Seat, standing: Standing, wanted: Change) -> Draft:
    draft = standing.draft
    reopened = replace(draft, status="open" if draft.status == "sent" else draft.status)
    match wanted.change:
        case "name" if standing.is_new:
            scene = drafts.scene_for(seat, host.table.game, host.table.state())
            if problem := drafts.why_not_name(scene, wanted.value):
                raise Refusal(problem)
            return replace(reopened, name=valid_name(wanted.value))
        case "answer":
            return drafts.answered(standing, wanted.value, LiveDice(Supply(auto=True), host.table.rng))
        case "back" if draft.status == "sent" and not seat.is_gm:
            return reopened
        case "back":
            return reopened.back_to(-1) if draft.answers else replace(reopened, name="")
        case "revisit" if wanted.value in map(str, range(len(draft.answers))):
            return reopened.back_to(int(wanted.value))
        case "discard":
            return Draft(rolled=draft.rolled)
        case "send" if standing.is_complete:
            return replace(draft, status="sent", note="", later=())
        case "return":
            return replace(draft, status="returned", note=plain_text(wanted.value, "The note", LONGEST_NOTE))
        case "approve" if standing.is_complete:
            _land(host, standing)
            return replace(draft, status="landed", note="")
    raise Refusal(standing.problem or "The draft is not ready for that. Reload the page.")


def _land(host: Host, standing: Standing) -> None:
    """The phone that built a new character has its seat at once, so that no other can take it."""
    assert standing.walk is not None
    host.table.submit(Request(standing.walk.as_call(standing.name)))
    if standing.is_new and standing.key != GMS_NEWCOMER:
        seat = {standing.key.removeprefix(NEWCOMER): host.table.state().ids[standing.name]}
        host.reseat(lambda seating: replace(seating, players=seating.players | seat))
