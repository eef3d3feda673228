"""What the GM's page and a phone both ask about a creature's abilities."""

from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from rollkeeper.core.binding import bind, find_command
from rollkeeper.core.command import Call, Command
from rollkeeper.core.entry_pages import opened
from rollkeeper.core.errors import Code, Refusal
from rollkeeper.core.panel import Action, actor_of, panel_for
from rollkeeper.core.request import Request as Order
from rollkeeper.core.target_buttons import actions_on
from rollkeeper.odds.inquiry import Inquiry
from rollkeeper.table import permissions
from rollkeeper.table.knowledge import seated
from rollkeeper.table.reply import reason_of
from rollkeeper.web import tactics, work
from rollkeeper.web.advice import Weighed, inquiry_of, repertoire_in, weighed
from rollkeeper.web.drawing import part
from rollkeeper.web.errors import Denied
from rollkeeper.web.forms import has_prospects
from rollkeeper.web.moves import moves_of
from rollkeeper.web.routes import acting
from rollkeeper.web.routes.common import seat_of, site_of
from rollkeeper.web.site import door_of
from rollkeeper.web.threads import in_thread


async def _about(request: Request) -> tuple[Inquiry, str]:
    seat, name = seat_of(request), request.query_params.get("name", "")
    room = site_of(request).the_room()
    return await in_thread(lambda: inquiry_of(room.snapshot(), seat, name)), name


async def entry(request: Request) -> Response:
    inquiry, name = await _about(request)
    found = await in_thread(lambda: opened(repertoire_in(inquiry, name), request.query_params.get("key", "")))
    is_gm = seat_of(request).is_gm
    allowed = [each for each in found.actions if is_gm or _is_a_players(inquiry.commands[each.command], each)]
    return HTMLResponse(part("abilities", "page", found._replace(actions=allowed), name))


def _is_a_players(command: Command, action: Action) -> bool:
    """It must name whoever gives it: a gift from nobody is the GM's."""
    return bool(command.players) and command.players[0] in action.args and action.args.keys() <= set(command.players)


async def advice(request: Request) -> Response:
    """The page opens with no figures, which take a while, and then asks for the same with them."""
    (inquiry, name), query, site = await _about(request), request.query_params, site_of(request)

    def draw(progress: work.Progress) -> str:
        moves = moves_of(replace(inquiry, progress=progress), name, query.get("target"), weigh="figures" in query)
        chosen = None if inquiry.by_player else tactics.chosen_at(site.the_room().table)
        return part("moves", "page", moves, door_of(request), chosen)

    return HTMLResponse(await site.work.question(draw, request.is_disconnected))


async def on_target(request: Request) -> Response:
    """What a creature can do to the one whose token was tapped."""
    inquiry, name = await _about(request)
    if (target := request.query_params.get("target", "")) not in inquiry.state.creatures:
        return HTMLResponse("")
    found = await in_thread(lambda: actions_on(repertoire_in(inquiry, name), target))
    return HTMLResponse(part("map", "offers", found))


async def _weighed(request: Request) -> Weighed:
    room, seat, sent = await acting.sent_to(request)

    def ask(progress: work.Progress) -> Weighed:
        snapshot, call = room.snapshot(), sent.call or Call("")
        own, command = seated(seat, snapshot.state), find_command(call.command, snapshot.commands)
        permissions.check_arguments(own, command, Order(call))
        if not (has_prospects(room.table, command) and panel_for(snapshot.game).stand_in):
            raise Refusal(f"{command.name} has no prospects to work out.", code=Code.NO_ODDS)
        call = permissions.as_own(own, command, call)
        named = call.args.get(actor_of(command) or "")
        name = str(named[0] if isinstance(named, list) and named else named)
        inquiry = replace(inquiry_of(snapshot, own, name), progress=progress)
        call = bind(call, snapshot.commands, inquiry.state.creatures)
        permissions.check_actor(own, command, call)
        permissions.check_carried(own, command, call, inquiry.game, inquiry.state)
        return weighed(inquiry, call, name)

    return await site_of(request).work.question(ask, request.is_disconnected)


async def preview(request: Request) -> Response:
    """What a player's form comes to so far, or why it would be refused."""
    try:
        return HTMLResponse(part("abilities", "preview", await _weighed(request)))
    except Denied:
        raise
    except Refusal as refusal:
        if refusal.code in (Code.USAGE, Code.NO_ODDS):
            return HTMLResponse("")
        return HTMLResponse(part("parts", "caution", reason_of(permissions.refusal_for(seat_of(request), refusal))))


ROUTES = [
    *(Route(f"/{door}/entry", entry) for door in ("gm", "play")),
    *(Route(f"/{door}/advice", advice) for door in ("gm", "play")),
    *(Route(f"/{door}/target", on_target) for door in ("gm", "play")),
    Route("/play/preview", preview, methods=["POST"]),
]
