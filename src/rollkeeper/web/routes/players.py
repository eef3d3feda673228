"""Taking a seat, a player's phone, and the shared screen."""

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from rollkeeper.core.panel import panel_for
from rollkeeper.table.knowledge import own_creature, seated
from rollkeeper.table.seats import digest, matches, new_token, playable
from rollkeeper.web.errors import Denied
from rollkeeper.web.room import Room
from rollkeeper.web.routes import abilities, acting
from rollkeeper.web.routes.common import (
    admit,
    body_of,
    enter_by_link,
    events,
    html,
    json,
    regions_of,
    seat_of,
    site_of,
    table_of,
)
from rollkeeper.web.threads import in_thread


class Pick(Struct):
    character: str


def _invited(request: Request, invitation: str) -> Room:
    room = site_of(request).room
    if room is None or not matches(invitation, room.seating.invitation):
        raise Denied(401, "That invitation is out of date. Scan the QR code on the GM's screen again.")
    return room


async def take_seat(request: Request, invitation: str, character: str) -> str:
    """Gives the new seat's token."""
    room = _invited(request, invitation)
    return await in_thread(lambda: room.take_seat(character))


async def join(request: Request) -> Response:
    """The page hands out a ticket from which its token follows, so two taps, or two tabs, ask for one seat."""
    invitation, site = request.path_params["invitation"], site_of(request)
    room, held = _invited(request, invitation), site.token_for(request, "play")
    own = room.seating.seats_of(held)
    ticket = request.cookies.get(site.cookie("join")) or new_token()
    if request.method == "POST":
        character = (await body_of(request, Pick)).character
        token = held if own else digest(f"{ticket} {invitation}")[:32]
        await in_thread(lambda: room.reseat(lambda seating: seating.taken(character, token, room.table.state())))
        response = admit(request, json({"ok": True}), "play", token)
        response.delete_cookie(site.cookie("join"))
        return response
    game, state = room.table.game, await in_thread(room.table.state)
    if own and own_creature(own[0], state):
        return RedirectResponse("/play", 303)
    party = [(each.name, panel_for(game).about(each)) for each in playable(state)]
    response = html("join", room=room, game=game, party=party, taken=room.seating.owned(state))
    response.set_cookie(site.cookie("join"), ticket, httponly=True, samesite="lax")
    return response


async def phone(request: Request) -> Response:
    live = await regions_of(request)
    own = own_creature(seat_of(request), await in_thread(table_of(request).state))
    return html("play", character=own.name if own else "No character", live=live)


async def commands(request: Request) -> Response:
    """Those of the character or, by its name, of a follower."""
    table, name = table_of(request), request.query_params.get("name")
    is_follower = name in seated(seat_of(request), await in_thread(table.state)).followers
    allowed = [each for each in table.commands.values() if each.players and each.scope != "table"]
    calls = [(each, {each.players[0]: name} if is_follower else {}) for each in allowed]
    return html("commands", topics={"": calls}, title=f"What does {name} do?" if is_follower else "What do you do?")


async def leave(request: Request) -> Response:
    room, _, _ = await acting.sent_to(request)
    token = site_of(request).token_in(request)
    await in_thread(lambda: room.reseat(lambda seating: seating.left_by(token)))
    return json({"ok": True})


async def shared_screen(request: Request) -> Response:
    if entered := enter_by_link(request):
        return entered
    live = await regions_of(request)
    return html("screen", game=table_of(request).game, live=live)


ROUTES = [
    Route("/join/{invitation}", join, methods=["GET", "POST"]),
    Route("/play", phone),
    Route("/play/events", events),
    Route("/play/commands", commands),
    Route("/play/do", acting.do, methods=["POST"]),
    Route("/play/form", acting.form, methods=["POST"]),
    Route("/play/withdraw", acting.withdraw, methods=["POST"]),
    Route("/play/leave", leave, methods=["POST"]),
    *abilities.ROUTES,
    Route("/screen", shared_screen),
    Route("/screen/events", events),
]
