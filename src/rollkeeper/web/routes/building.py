"""Building and levelling a character: at the GM's door, at a player's, and by the invitation for one with no seat."""

from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from rollkeeper.core.errors import Refusal
from rollkeeper.core.request import VIEWER, Seat
from rollkeeper.table import permissions
from rollkeeper.table.drafting import Change, make_change, standing_for
from rollkeeper.table.drafts import GMS_NEWCOMER, NEWCOMER, drafts_in
from rollkeeper.table.knowledge import own_creature, seated
from rollkeeper.table.seats import digest, matches, new_token
from rollkeeper.web import building
from rollkeeper.web.errors import Denied
from rollkeeper.web.room import Room
from rollkeeper.web.routes.common import A_YEAR, admit, body_of, html, json, seat_of, site_of
from rollkeeper.web.threads import in_thread


class Sent(Change, frozen=True):
    room: str | None = None


class Drafter(NamedTuple):
    """Who is at which draft, and the page that they go back to."""

    room: Room
    seat: Seat
    key: str
    home: str


async def _serve(request: Request, who: Drafter) -> Response:
    """A POST makes a change, and answers with the draft's HTML or, once there is no more to do here, where to `go`."""
    room, seat, key, home = who
    sent = await body_of(request, Sent) if request.method == "POST" else None
    if sent and sent.room not in (None, room.id):
        raise Refusal("Another campaign has been opened since this page was drawn. Reload it.")
    if sent and sent.change != "look":
        await site_of(request).work.change(lambda: make_change(room, seat, key, sent))
    is_over = await in_thread(lambda: sent is not None and _is_over(who, sent))
    if is_over:
        return json({"go": home})
    drawn = await in_thread(lambda: building.drawn(standing_for(room.table, seat, key), seat))
    return json({"html": drawn}) if sent else html("build", draft=drawn, room=room, home=home)


def _is_over(who: Drafter, sent: Sent) -> bool:
    if who.seat.is_gm and sent.change in ("approve", "return", "discard"):
        return True
    with who.room.table.transaction() as journal:
        draft = drafts_in(journal).get(who.key)
    return draft is not None and draft.status == "landed" and draft.revision != sent.revision


async def by_the_gm(request: Request) -> Response:
    """It is the draft with the key in `draft`, or else a new character's."""
    seat, room = seat_of(request), site_of(request).the_room()
    key = request.query_params.get("draft", GMS_NEWCOMER)[:100]
    return await _serve(request, Drafter(room, seat, key, "/gm"))


async def by_a_player(request: Request) -> Response:
    """The page names its character, since a phone may turn to another that it has borrowed while the page is open."""
    seat, room = seat_of(request), site_of(request).the_room()
    state = await in_thread(room.table.state)
    if (key := request.query_params.get("draft")) is None:
        return RedirectResponse(f"/play/build?draft={seat.creature}", 307)
    seats = room.seating.seats_of(site_of(request).token_in(request))
    if (meant := next((each for each in seats if str(each.creature) == key), None)) is None:
        raise permissions.Forbidden("This phone does not play that character. Go back to your sheet.")
    permissions.check_seated(seat := seated(meant, state), state)
    return await _serve(request, Drafter(room, seat, key, "/play"))


async def by_a_newcomer(request: Request) -> Response:
    """The draft goes by a token of its own, which becomes the seat's as the GM approves it."""
    site, invitation = site_of(request), request.path_params["invitation"]
    if (room := site.room) is None or not matches(invitation, room.seating.invitation):
        raise Denied(401, "That invitation is out of date. Scan the QR code on the GM's screen again.")
    token, state = request.cookies.get(site.cookie("build"), "")[:64], await in_thread(room.table.state)
    if not (token.isascii() and token.replace("-", "").replace("_", "").isalnum()):
        if request.method == "POST":
            raise Refusal("This phone has no draft. Reload the page, with cookies allowed.")
        token = new_token()
    for held in (site.token_for(request, "play"), token):
        if any(own_creature(seat, state) for seat in room.seating.seats_of(held)[:1]):
            seat_page = json({"go": "/play"}) if request.method == "POST" else RedirectResponse("/play", 303)
            return admit(request, seat_page, "play", held)
    response = await _serve(request, Drafter(room, VIEWER, NEWCOMER + digest(token), f"/join/{invitation}"))
    response.set_cookie(site.cookie("build"), token, max_age=A_YEAR, httponly=True, samesite="lax")
    return response


ROUTES = [
    Route("/gm/build", by_the_gm, methods=["GET", "POST"]),
    Route("/play/build", by_a_player, methods=["GET", "POST"]),
    Route("/join/{invitation}/build", by_a_newcomer, methods=["GET", "POST"]),
]
