"""What a person at the table means by a command, where a script or a program means just what it says."""

from typing import Literal, TypeAlias

from msgspec.structs import replace

from rollkeeper.core.binding import bind
from rollkeeper.core.command import Call, Command
from rollkeeper.core.errors import Refusal
from rollkeeper.core.request import Request
from rollkeeper.core.words import key_of
from rollkeeper.dice.notation.dialects import without_whisper
from rollkeeper.table.snapshots import Snapshot, Snapshots

WhoRolls: TypeAlias = Literal["auto", "players", "ask"]


def meant_by_gm(request: Request, snapshots: Snapshots) -> Request:
    """Undo takes back their latest act, even one that still waits. A house rule drops nobody without their word.

    Dice with another tool's prefix for a hidden roll are never rolled in the open.
    """
    if request.call == Call("undo") and (begun := snapshots.latest().just_begun) is not None:
        return Request(Call("cancel", {"id": begun}), id=request.id)
    if request.call.command == "rule" and "value" in request.call.args:
        return replace(request, call=Call("rule", {**request.call.args, "safely": True}))
    if request.secret and request.call.command == "set":
        _check_no_secret_note(request.call, snapshots.latest())
    plain = _without_whispers(request.call)
    if plain == request.call or snapshots.table.commands[plain.command].only_reads(plain):
        return request
    if not request.secret and plain.command != "roll":
        raise Refusal("Those dice are marked as hidden, but this is done in the open. Give the dice alone.")
    return replace(request, call=plain, secret=True)


def meant_by_player(request: Request) -> Request:
    if _without_whispers(request.call) != request.call:
        raise Refusal("Only the GM can roll in secret, so nothing was rolled. Give the dice alone, or ask the GM.")
    return request


def _without_whispers(call: Call) -> Call:
    texts = {key: value for key, value in call.args.items() if isinstance(value, str)}
    return Call(call.command, {**call.args, **{key: without_whisper(text) or text for key, text in texts.items()}})


def _check_no_secret_note(call: Call, snapshot: Snapshot) -> None:
    creatures = snapshot.state.creatures
    args = bind(call, snapshot.commands, creatures).args
    readers = [name for name in args["names"] if not creatures[name].foe]
    if readers and any(key_of(key) == "notes" and text for key, text in args["fields"].items()):
        raise Refusal(
            f"{readers[0]}'s player reads the notes on that sheet, so they cannot be secret. "
            "Put the secret in the name of a secret effect."
        )


def rolled_by(who: WhoRolls, request: Request, command: Command) -> Request:
    """The request with `who` rolling, unless it has dice of its own. No player is asked for a secret roll."""
    request = replace(request, attended=not request.secret)
    if request.dice or command.only_reads(request.call) or who == "auto" or (request.secret and who == "players"):
        return request
    return replace(request, dice=who)
