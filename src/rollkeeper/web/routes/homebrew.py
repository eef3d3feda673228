"""The GM's page for homebrew. Nothing here changes the campaign: it sends commands, such as `homebrew write`."""

from typing import Annotated

from msgspec import Meta, Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rollkeeper.core.abilities.names import TomlTable, is_entry, name_in
from rollkeeper.core.abilities.own_files import FOE, is_open, tables_in
from rollkeeper.core.command import Call
from rollkeeper.core.commands.homebrew import copiable_foes
from rollkeeper.core.entry_fields import with_book
from rollkeeper.core.errors import Refusal
from rollkeeper.core.homebrew import file_named
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import HOMEBREW
from rollkeeper.dice.live import LiveDice
from rollkeeper.table.reply import reason_of
from rollkeeper.web.drawing import part
from rollkeeper.web.homebrew import drafts
from rollkeeper.web.homebrew.drafts import Draft
from rollkeeper.web.homebrew.form import form_of
from rollkeeper.web.homebrew.writing import document_in, rewritten
from rollkeeper.web.routes.common import body_of, html, json, site_of, table_of
from rollkeeper.web.threads import in_thread
from rollkeeper.web.work import Progress

MOST_TRIED = 100


class Beginning(Struct, frozen=True):
    """A `blank` of that sort, or else a copy of the `original`."""

    name: str = ""
    blank: str = ""
    original: str = ""


class Edited(Draft, frozen=True):
    """With a `document`, the form has changed what the text says."""

    document: TomlTable | None = None
    tier: str = ""


class Trial(Draft, frozen=True):
    """Its lines are all played again each time, from the same `seed`."""

    bearer: str = ""
    lines: Annotated[tuple[str, ...], Meta(max_length=MOST_TRIED)] = ()
    seed: int = 0


class Gift(Struct, frozen=True):
    key: str
    bearer: str


async def homebrew(request: Request) -> Response:
    table = table_of(request)

    def draw() -> Response:
        game = table.game
        scene = Scene(game, table.state(), LiveDice())
        kept = scene.shelf(HOMEBREW)
        files = {file: [name_in(key, each) for key, each in tables_in(text).items()] for file, text in kept.items()}
        opened = [file for file, text in kept.items() if is_open(text)]
        entries = with_book(game.library, scene.edition).book.headings.values()
        originals = dict.fromkeys([*copiable_foes(scene), *sorted(each.name for each in entries)])
        values = {"blanks": drafts.blanks(game), "originals": originals, "room": site_of(request).the_room()}
        return html("homebrew", game=game, files=files, opened=opened, **values)

    return await in_thread(draw)


async def form(request: Request) -> Response:
    table = table_of(request)
    return json(await in_thread(lambda: form_of(Scene(table.game, table.state(), LiveDice()))))


async def kept(request: Request) -> Response:
    """The text that a file of this name has in the campaign, if there is one."""
    table, name = table_of(request), request.query_params.get("file", "")
    scene = Scene(table.game, await in_thread(table.state), LiveDice())
    return json({"text": scene.shelf(HOMEBREW).get(file_named(scene, name))})


async def gifts(request: Request) -> Response:
    """The forms by which a saved file's entries are given to a creature, and its foes are put on the table."""
    table, name = table_of(request), request.query_params.get("file", "")
    scene = Scene(table.game, await in_thread(table.state), LiveDice())
    tables = tables_in(scene.shelf(HOMEBREW).get(file_named(scene, name), ""))
    entries = {key: name_in(key, each) for key, each in tables.items() if is_entry(each) and each["kind"] != FOE}
    foes = [name_in(key, each) for key, each in tables.items() if each.get("kind") == FOE]
    return json({"html": part("homebrew_parts", "gifts", entries, foes, scene.creatures.values())})


async def give(request: Request) -> Response:
    """The command that would do it, for the page to send."""
    table, sent = table_of(request), await body_of(request, Gift)

    def worked_out() -> Call:
        scene = Scene(table.game, table.state(), LiveDice())
        if (heading := scene.edition.book.headings.get(sent.key)) is None:
            raise Refusal("That entry is no longer in the campaign. Reload the page.")
        bearer = scene[sent.bearer].name
        if (call := drafts.giving(table, bearer, sent.key, heading.kind, heading.name)) is None:
            raise Refusal(f"{bearer} has {heading.name} already, or gains it at a later level.")
        return call

    call = await in_thread(worked_out)
    return json({"command": call.command, "args": call.args})


async def begin(request: Request) -> Response:
    table, sent = table_of(request), await body_of(request, Beginning)

    def start() -> Draft:
        if sent.blank:
            return drafts.begun(table.game, sent.blank, sent.name)
        with drafts.scratch_copy(table.game, table.state()) as scratch:
            return drafts.copied(scratch, sent.original, sent.name.strip())

    return json(await in_thread(start))


async def check(request: Request) -> Response:
    """The text, what it holds if it can be read, and its first fault or else its descriptions."""
    table, sent = table_of(request), await body_of(request, Edited)

    def review(_progress: object) -> dict[str, object]:
        draft = Draft(sent.file, sent.text if sent.document is None else rewritten(sent.text, sent.document))
        found = {"text": draft.text, "document": document_in(draft.text)}
        try:
            with drafts.scratch_copy(table.game, table.state()) as scratch:
                log = drafts.write(scratch, draft).log
                told = drafts.told_of(scratch, draft, sent.tier)
        except Refusal as fault:
            return found | {"fault": reason_of(fault)}
        return found | {"html": part("homebrew_parts", "preview", told, log)}

    return json(await site_of(request).work.question(review, request.is_disconnected))


async def try_out(request: Request) -> Response:
    table, sent = table_of(request), await body_of(request, Trial)

    def play(progress: Progress) -> str:
        with drafts.scratch_copy(table.game, table.state(), sent.seed) as scratch:
            bearer, log = drafts.set_up(scratch, sent, sent.bearer)
            played = drafts.play(scratch, sent.lines, progress)
            offered = drafts.things_to_try(scratch, sent, bearer)
            return part("homebrew_parts", "trial", list(scratch.state().creatures), bearer, log, played, offered)

    return json({"html": await site_of(request).work.question(play, request.is_disconnected)})


ROUTES = [
    Route("/gm/homebrew", homebrew),
    Route("/gm/homebrew/form", form),
    Route("/gm/homebrew/kept", kept),
    Route("/gm/homebrew/gifts", gifts),
    Route("/gm/homebrew/give", give, methods=["POST"]),
    Route("/gm/homebrew/begin", begin, methods=["POST"]),
    Route("/gm/homebrew/check", check, methods=["POST"]),
    Route("/gm/homebrew/try", try_out, methods=["POST"]),
]
