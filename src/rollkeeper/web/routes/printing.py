"""A sheet to print. Whoever prints it, it is to be handed to a player, and so holds only what they may know."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rollkeeper.core.creature import without_secrets
from rollkeeper.core.describing.paper import on_paper
from rollkeeper.core.errors import Refusal
from rollkeeper.table.knowledge import own_creature
from rollkeeper.web.cards import card_to_hand_out
from rollkeeper.web.routes.common import html, seat_of, site_of, table_of
from rollkeeper.web.threads import in_thread


async def printed(request: Request) -> Response:
    table, seat, name = table_of(request), seat_of(request), request.query_params.get("name", "")

    def draw() -> Response:
        state = site_of(request).the_room().snapshot().state
        creature = state.creatures.get(name) if seat.is_gm else own_creature(seat, state)
        if creature is None:
            raise Refusal("That character is no longer at the table. Pick another.")
        card, tallies = card_to_hand_out(table, state, creature.name)
        abilities = on_paper(table.game, without_secrets(creature), state.rules)
        return html("print", game=table.game, card=card, tallies=tallies, abilities=abilities, gm=seat.is_gm)

    return await in_thread(draw)


ROUTES = [Route(f"/{door}/print", printed) for door in ("gm", "play")]
