"""The catalogue of entries, as a page for the GM and for players."""

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from rollkeeper.core.creature import Creature
from rollkeeper.core.describing.catalogue import Catalogue
from rollkeeper.core.describing.entries import SUPPORT
from rollkeeper.core.errors import Refusal
from rollkeeper.core.scene import Scene
from rollkeeper.core.words import quoted
from rollkeeper.dice.live import LiveDice
from rollkeeper.table.knowledge import known_state, own_creature
from rollkeeper.web.drawing import page, part
from rollkeeper.web.routes.common import seat_of, table_of
from rollkeeper.web.site import door_of
from rollkeeper.web.threads import in_thread

LONGEST_SEARCH = 100


def _catalogue(request: Request) -> Catalogue[Creature, Struct]:
    table, seat = table_of(request), seat_of(request)
    state = known_state(seat, table.game, table.state())
    return Catalogue(Scene(table.game, state, LiveDice()), own_creature(seat, state))


async def catalogue(request: Request) -> Response:
    """The counts, or the entries of a kind or of a search. With `part`, only those, for a page that is open."""
    query = request.query_params
    words = query.get("words", "").strip()[:LONGEST_SEARCH]

    def draw() -> str:
        entries = _catalogue(request)
        kind = entries.kind_named(query.get("kind", ""))
        found = entries.search(words, kind) if words else entries.of_kind(kind) if kind else []
        told = [entries.described(each.key) for each in found]
        counts = {} if words or kind else entries.counts()
        results = part("entry", "results", told, counts, entries.kinds, SUPPORT, words)
        if "part" in query:
            return results
        values = {"kinds": entries.kinds, "kind": kind, "words": words, "game": table_of(request).game}
        return page("catalogue", results=results, door=door_of(request), **values)

    return HTMLResponse(await in_thread(draw))


async def entry(request: Request) -> Response:
    key, tier = (request.query_params.get(name, "") for name in ("key", "tier"))

    def draw() -> str:
        entries = _catalogue(request)
        if key not in entries.entries:
            raise Refusal(f"There is no entry called {quoted(key)}. Search for it again.")
        told = entries.described(key, entries.tier_named(tier) if tier else 0)
        return part("entry", "opened", told, entries.tiers_of(key))

    return HTMLResponse(await in_thread(draw))


ROUTES = [
    *(Route(f"/{door}/catalogue", catalogue) for door in ("gm", "play")),
    *(Route(f"/{door}/catalogue/entry", entry) for door in ("gm", "play")),
]
