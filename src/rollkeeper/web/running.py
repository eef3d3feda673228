"""The running forecast under the GM's order: worked out while a screen shows it, and for as long as it is true."""

import time
from collections.abc import AsyncIterator
from contextlib import aclosing
from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from rollkeeper.core.board.atlas import NO_MAPS
from rollkeeper.core.command import Call, Result
from rollkeeper.core.errors import Refusal
from rollkeeper.core.request import GM, Request
from rollkeeper.core.sides import is_enemy, is_member
from rollkeeper.forecast.plan import wilson_margin
from rollkeeper.table.reply import reason_of
from rollkeeper.table.table import Table
from rollkeeper.web import tactics
from rollkeeper.web.drawing import part
from rollkeeper.web.room import Fought, KeptForecast, Room
from rollkeeper.web.threads import in_thread
from rollkeeper.web.work import Gone, Work

ENOUGH = ((10.0, 5), (20.0, 10), (60.0, 100))
"""After so many seconds of work on one state of the table, a margin of so many points will do. It spares a battery."""
HUSH, WILDEST = 1.5, 25
"""For so many seconds, a figure with a margin of more than so many points does not replace the one on show."""


class Headline(NamedTuple):
    """The margin is in points, and holds for both chances. It is 0 if they are exact."""

    win: str
    death: str
    margin: int
    caveats: list[str]


def headline_of(result: Result) -> Headline:
    chances = result["win"], result["any_death"]
    margin = 0 if result["exact"] else ceil(100 * max(wilson_margin(each, result["fights"]) for each in chances))
    win, death = (_rounded(each, is_exact=result["exact"]) for each in chances)
    return Headline(win, death, margin, result["caveats"])


def _rounded(chance: float, *, is_exact: bool) -> str:
    """Only what is certain reads so.

    >>> [_rounded(chance, is_exact=False) for chance in (0.704, 1, 0.002)], _rounded(1, is_exact=True)
    (['70%', '~100%', '~0%'], '100%')
    """
    text = f"{chance:.0%}"
    return f"~{text}" if text in ("0%", "100%") and not (is_exact and chance in (0, 1)) else text


def _fought_at(table: Table) -> Fought:
    """A forecast knows no map, so painting one or placing a token leaves it true."""
    return Fought(replace(table.state(), atlas=NO_MAPS), tactics.chosen_at(table))


async def frames(room: Room, work: Work, gone: Gone) -> AsyncIterator[str]:
    """Its HTML as it sharpens. It ends once the figure is final, or the table has changed."""
    table = room.table
    fought = await in_thread(lambda: _fought_at(table))
    standing = [each for each in fought.state.creatures.values() if each.status == "up"]
    if "forecast" not in table.commands or not (any(map(is_member, standing)) and any(map(is_enemy, standing))):
        yield ""
        return

    def drawn(kept: KeptForecast | None, why_none: str = "") -> str:
        headline, is_final = kept and headline_of(kept.result), bool(why_none or (kept and kept.is_final))
        return part("forecast", "running", headline, is_final, why_none, fought.chosen)

    async def is_pointless() -> bool:
        return work.stopping or await gone() or await in_thread(lambda: _fought_at(table)) != fought

    kept = room.forecast if room.forecast and room.forecast.fought == fought else None
    yield drawn(kept)
    if kept and kept.is_final:
        return
    order, began = Request(Call("forecast", fought.chosen.args)), time.monotonic()
    try:
        async with aclosing(work.stages(lambda progress: table.submit(order, GM, progress), is_pointless)) as stages:
            async for stage in stages:
                spent, result = time.monotonic() - began, stage.reply and stage.reply.result
                if result and (stage.is_final or _is_worth_showing(result, kept, spent)):
                    kept = KeptForecast(fought, result, stage.is_final)
                if kept:
                    room.forecast = kept = kept._replace(is_final=kept.is_final or _is_enough(kept.result, spent))
                    yield drawn(kept)
                    if kept.is_final:
                        return
    except Refusal as refusal:
        if not await is_pointless():
            yield drawn(None, reason_of(refusal))


def _is_enough(rough: Result, spent: float) -> bool:
    return any(spent > seconds and headline_of(rough).margin <= points for seconds, points in ENOUGH)


def _is_worth_showing(rough: Result, kept: KeptForecast | None, spent: float) -> bool:
    """Whoever comes back to a figure that was left unfinished does not see it grow rougher."""
    if kept:
        return bool(rough["fights"] > kept.result["fights"])
    return spent > HUSH or headline_of(rough).margin <= WILDEST
