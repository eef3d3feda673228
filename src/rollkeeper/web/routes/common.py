"""What the routes share: who is asking, what they sent, and the shapes of an answer."""

from collections.abc import AsyncIterator
from typing import TypeVar

import msgspec
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse

from rollkeeper.core.binding import find_command
from rollkeeper.core.errors import Refusal, UsageError
from rollkeeper.core.request import Request as Order
from rollkeeper.core.request import Seat
from rollkeeper.core.words import printable
from rollkeeper.table.reply import Reply, reason_of, refusal_json
from rollkeeper.table.table import Table
from rollkeeper.web import drawing, work
from rollkeeper.web.errors import Denied, status_of
from rollkeeper.web.live import Hub
from rollkeeper.web.screens import Regions
from rollkeeper.web.site import Site, door_of
from rollkeeper.web.threads import in_thread

T = TypeVar("T")

LARGEST_BODY = 256_000
A_YEAR = 365 * 24 * 3600
ROLES = {"gm": "gm", "play": "player", "screen": "viewer"}
_NO_ENTRY = {
    "gm": "This is the GM's screen. Open it by the link that rollkeeper serve printed.",
    "play": "This phone has no seat at the open campaign. Scan the GM's QR code to take one.",
    "screen": "The shared screen needs its link, which the GM finds under Players.",
    "api": "Send a token of this table in the header Authorization: Bearer TOKEN.",
}


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


def hub_of(request: Request) -> Hub:
    hub: Hub = request.app.state.hub
    return hub


def seat_of(request: Request) -> Seat:
    site, door = site_of(request), door_of(request)
    seat = site.seat_of(site.token_in(request))
    if seat is None or ROLES.get(door, seat.role) != seat.role:
        raise Denied(401, _NO_ENTRY[door])
    return seat


def table_of(request: Request) -> Table:
    """The open campaign's table, for someone who may be at this door."""
    seat_of(request)
    return site_of(request).the_room().table


def admit(request: Request, response: Response, door: str, token: str) -> Response:
    site = site_of(request)
    tokens = site.cookie_with(request, door, token)
    response.set_cookie(site.cookie(door), tokens, max_age=A_YEAR, httponly=True, samesite="lax")
    return response


def enter_by_link(request: Request) -> Response | None:
    """A key in the link moves to a cookie, and so out of the address bar."""
    door, key = door_of(request), request.query_params.get("key")
    if key is None:
        return None
    seat = site_of(request).seat_of(key)
    if seat is None or seat.role != ROLES[door]:
        raise Denied(401, f"That link is out of date. {_NO_ENTRY[door]}")
    return admit(request, RedirectResponse(f"/{door}", 303), door, key)


async def bytes_of(request: Request) -> bytes:
    too_large = Denied(413, f"That is more than {LARGEST_BODY:,} bytes, which is the most. Send less.")
    if int(request.headers.get("content-length", 0)) > LARGEST_BODY:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_BODY:
            raise too_large
    return bytes(body)


def _number(text: str) -> float:
    """To JSON Schema 7.0 is an integer, and some languages write no other kind."""
    return int(number) if (number := float(text)).is_integer() else number


async def body_of(request: Request, shape: type[T]) -> T:
    try:
        return msgspec.convert(msgspec.json.Decoder(float_hook=_number).decode(await bytes_of(request)), shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise UsageError(f"The request is not the JSON that this route takes: {printable(str(error)[:200])}.") from None


def json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


def streamed(frames: AsyncIterator[object]) -> Response:
    """Each is sent as JSON when it is ready. Only an event stream is spared compression, which would hold it back."""
    lines = (b"data: %s\n\n" % msgspec.json.encode(frame) async for frame in frames)
    return StreamingResponse(lines, media_type="text/event-stream")


def html(template: str, /, **values: object) -> Response:
    return HTMLResponse(drawing.page(template, **values))


def refused(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    status = status_of(refusal)
    if "text/html" in request.headers.get("accept", "") and door_of(request) != "api":
        response: Response = HTMLResponse(drawing.page(_page_for(request, status), message=reason_of(refusal)), status)
    elif door_of(request) == "api":
        response = json(refusal_json(refusal), status)
    else:
        # A page offers a button in place of the flag that overrules a refusal.
        response = json(refusal_json(refusal) | {"error": reason_of(refusal)}, status)
    response.headers.update({401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}.get(status, {}))
    return response


def _page_for(request: Request, status: int) -> str:
    """A phone or a shared screen that was let in before waits for the GM to open its campaign again."""
    door = door_of(request)
    was_in = door in ("play", "screen") and site_of(request).cookie(door) in request.cookies
    return "away" if status == 401 and was_in else "refused"


async def carry_out(request: Request, table: Table, order: Order, seat: Seat) -> Reply:
    site = site_of(request)
    if find_command(order.call.command, table.commands).only_reads(order.call):
        return await site.work.question(
            lambda progress: work.submit(table, order, seat, progress), request.is_disconnected
        )
    return await site.work.change(lambda: work.submit(table, order, seat))


async def regions_of(request: Request) -> Regions:
    seat, token = seat_of(request), site_of(request).token_in(request)
    return await in_thread(lambda: hub_of(request).screens().regions_for(door_of(request), seat, token))


async def events(request: Request) -> Response:
    table_of(request)
    site = site_of(request)
    stream = hub_of(request).stream(site.token_in(request), door_of(request), request.headers["host"].lower())
    return StreamingResponse(stream, media_type="text/event-stream")
