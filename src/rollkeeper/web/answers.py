"""The page that shows a command's reports, with what the GM may want to do next."""

from collections.abc import Sequence

from markupsafe import Markup
from msgspec.structs import replace

from rollkeeper.core.command import Call
from rollkeeper.core.words import pick
from rollkeeper.table.reply import Reply
from rollkeeper.web.drawing import page


def answer_page(reply: Reply, call: Call | None, taken: Sequence[str] = (), *, is_final: bool = True) -> str:
    """The assumptions that may decide a result are set apart, under the sentences that they end in a terminal.

    A new encounter may have none of the labels that are `taken`, or it would join those foes.
    """
    caveats, lines = reply.result.get("caveats", []), reply.lines
    for caveat in caveats:
        lines = [replace(line, text=line.text.replace(caveat, "").strip()) for line in lines]
    # The page has a button in place of the line that would save a built encounter.
    typed = reply.result.get("save")
    lines = [line for line in lines if line.text and not (typed and typed in line.text)]
    reply, chart = replace(reply, lines=lines), _chart(reply, call)
    shown = {"title": _title(reply, call, taken), "caveats": caveats, "chart": chart, "is_final": is_final}
    return page("reports", reply=reply, asked=call or Call(""), taken=taken, **shown)


def _title(reply: Reply, call: Call | None, saved: Sequence[str]) -> str:
    if call and call.command == "forecast" and (word := str(call.args.get("encounter") or "")):
        return f"Forecast of {pick(word, saved, 'encounter') if saved else word}"
    return reply.reports[0].title or "Result"


def _chart(reply: Reply, call: Call | None) -> Markup | None:
    if call is None or call.command != "balance":
        return None
    from rollkeeper.forecast.design.balance_chart import as_svg

    return Markup(as_svg(reply.result))
