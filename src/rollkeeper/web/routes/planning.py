"""What the GM is told before committing: the odds of a command, the forecast, and saved encounters."""

from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from rollkeeper.core.binding import bind, find_command
from rollkeeper.core.command import Call
from rollkeeper.core.commands.staging import stem
from rollkeeper.core.encounters import encounters_of
from rollkeeper.core.errors import Code, Refusal
from rollkeeper.core.panel import panel_for
from rollkeeper.core.report import Report
from rollkeeper.core.request import GM
from rollkeeper.core.request import Request as Order
from rollkeeper.core.scene import Scene
from rollkeeper.core.sides import is_enemy
from rollkeeper.dice.live import LiveDice
from rollkeeper.forecast.design.workshop import workshop_of
from rollkeeper.odds.inquiry import Inquiry
from rollkeeper.table.reply import reason_of
from rollkeeper.table.table import Table
from rollkeeper.web import running, tactics, work
from rollkeeper.web.cards import in_fight
from rollkeeper.web.drawing import is_spread, part
from rollkeeper.web.errors import Denied
from rollkeeper.web.forms import has_odds
from rollkeeper.web.routes import acting
from rollkeeper.web.routes.common import body_of, html, json, site_of, streamed, table_of
from rollkeeper.web.threads import in_thread
from rollkeeper.web.time_preview import foresee


def _hp_after(call: Call) -> list[Call]:
    """The question whose answer charts what a hit or a healing leaves of one creature."""
    names = call.args.get("names", ())
    wanted = call.command in ("damage", "heal") and len(names) == 1
    return [Call("odds", {"command": call, "of": f"{names[0]}.hp"})] if wanted else []


async def preview(request: Request) -> Response:
    """The odds of a command that has not been given yet, or why it would be refused."""
    room, seat, sent = await acting.sent_to(request)
    table = room.table

    def ask(progress: work.Progress) -> tuple[list[str], list[Report]]:
        call, state = acting.order_in(room, seat, sent).call, table.state()
        if not has_odds(table, find_command(call.command, table.commands)):
            return [], []
        call = bind(call, table.commands, state.creatures)

        def answers(questions: list[Call]) -> list[Report]:
            return [report for each in questions for report in work.submit(table, Order(each), GM, progress).reports]

        panel = panel_for(table.game)
        if call.command == "time":
            cautions, is_certain = foresee(Inquiry(table.game, state, table.commands), call, progress)
            return cautions, answers(panel.questions(call, state)) if is_certain else []
        reports = answers(panel.questions(call, state))
        if reports and "at" in table.commands[call.command].params:
            # Its form says what the action is, in better words than those of the command.
            reports[0] = replace(reports[0], title="The odds")
        reports = [*reports, *filter(is_spread, answers(_hp_after(call)))]
        return panel.cautions(call, state), reports

    try:
        cautions, reports = await site_of(request).work.question(ask, request.is_disconnected)
    except Refusal as refusal:
        unsaid = isinstance(refusal, Denied) or refusal.code in (Code.USAGE, Code.NO_ODDS)
        return HTMLResponse("" if unsaid else part("parts", "caution", reason_of(refusal)))
    return HTMLResponse(
        "".join([*(part("parts", "caution", each) for each in cautions), part("parts", "preview", reports)])
    )


async def forecast(request: Request) -> Response:
    table_of(request)
    site = site_of(request)
    frames = running.frames(site.the_room(), site.work, request.is_disconnected)
    return streamed({"html": frame} async for frame in frames)


async def choose_tactics(request: Request) -> Response:
    table = table_of(request)
    if request.method == "POST":
        chosen = await body_of(request, tactics.Chosen)
        await in_thread(lambda: tactics.choose(table, chosen))
        return json({"ok": True})
    chosen = await in_thread(lambda: tactics.chosen_at(table))
    return HTMLResponse(part("forecast", "choice", tactics.on_offer(table.game), chosen))


async def encounters(request: Request) -> Response:
    table = table_of(request)
    reply = await in_thread(lambda: table.submit(Order(Call("encounter list"))))
    has_classes = bool(workshop_of(table.game).encounters)
    shown = {"saved": reply.reports[0].rows, "under_way": await in_thread(lambda: _under_way(table))}
    return html("encounters", commands=table.commands, has_classes=has_classes, **shown)


def _under_way(table: Table) -> list[str]:
    """The saved encounters that may have begun this fight, since it has every kind of foe that they have."""
    if (state := table.state()).fight is None:
        return []
    kinds = {stem(name) for name, each in state.creatures.items() if in_fight(state, name) or each.status == "dead"}
    saved = Scene(table.game, state, LiveDice()).shelf(encounters_of(table.game))
    return [label for label, each in saved.items() if kinds >= {stem(c.name) for c in each.foes if is_enemy(c)}]


ROUTES = [
    Route("/gm/preview", preview, methods=["POST"]),
    Route("/gm/forecast", forecast),
    Route("/gm/tactics", choose_tactics, methods=["GET", "POST"]),
    Route("/gm/encounters", encounters),
]
