"""One command of the table, given on the command line."""

from collections.abc import Sequence

from rollkeeper.cli.output import JsonOutput, Output, status_of
from rollkeeper.cli.playing import playing
from rollkeeper.core.errors import Refusal

_QUICK = ("roll", "show")


def play_once(campaign: str | None, words: Sequence[str], output: Output) -> None:
    with playing(campaign, wants_reports=not isinstance(output, JsonOutput)) as play:
        reply = play(words)
    output.reply(reply)
    if reply.waiting:
        flag = "" if campaign is None else f' -c "{campaign}"'
        answer = "CHOICE" if reply.waiting[0]["options"] else "FACES"
        output.remark(f"Go on with: rollkeeper{flag} answer {answer} (or answer auto, or cancel).")


def run_quickly(args: Sequence[str]) -> int | None:
    """The exit status of a `roll` or a `show` with no flag of its own, or None for any other line.

    Loading Click takes a tenth of their time, and they have no use for it.
    """
    words = list(args[1:] if args and args[0] == "--json" else args)
    file, words = (words[1:2], words[2:]) if words[:1] == ["-c"] else ([], words)
    words = words[1:] if words[:1] == ["--json"] else words
    if not words or words[0] not in _QUICK or any(word[:1] in ("", "-") for word in (*file, *words)):
        return None
    output = JsonOutput() if "--json" in args else Output()
    try:
        play_once(next(iter(file), None), words, output)
    except Refusal as refusal:
        output.refusal(refusal)
        return status_of(refusal)
    return 0
