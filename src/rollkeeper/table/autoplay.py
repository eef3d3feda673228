"""A turn that plays itself: a series of ordinary commands, each chosen once the one before it has landed."""

from msgspec.structs import replace

from rollkeeper.core.binding import spell
from rollkeeper.core.command import Call, Result
from rollkeeper.core.creature import Creature
from rollkeeper.core.errors import Code, Refusal
from rollkeeper.core.panel import actor_of, panel_for
from rollkeeper.core.scene import Scene
from rollkeeper.core.words import listed
from rollkeeper.dice.live import LiveDice
from rollkeeper.dice.supply import Supply
from rollkeeper.forecast.moves.turn_planning import TurnPlanner
from rollkeeper.forecast.tactics import ChosenTactics, read_tactics
from rollkeeper.odds.inquiry import Inquiry
from rollkeeper.table import waiting
from rollkeeper.table.entries import Pending, Series
from rollkeeper.table.play import Play
from rollkeeper.table.reply import Line, reason_of
from rollkeeper.table.seats import seating_in

MOST_COMMANDS = 50
"""A turn ends after so many, even if they cost nothing."""
_END = Call("next")


def begin(context: Play, name: str | None, *, stay: bool, tactics: str, foe_tactics: str) -> Result:
    scene, supply = Scene(context.game, context.state, LiveDice()), context.take_supply()
    if scene.fight is None:
        raise Refusal("No fight is on, so nobody has a turn to play. Start one first.")
    if (turn := scene.turn) is None:
        raise Refusal("Nobody in the order is left alive. End the fight.")
    name = name or turn
    if not scene.in_fight(name):
        raise Refusal(f"{name} is not in the fight. Have them join it first.", typed=f'Type fight join "{name}".')
    if not scene.has_turn(name):
        remedy = f'To hand it over, type fight turn "{scene.owner_of(name) or name}".'
        raise Refusal(f"It is {turn}'s turn, and not {name}'s. Wait for it.", code=Code.OUT_OF_TURN, typed=remedy)
    _check_nothing_waits(context, (name, *scene.followers(name)))
    # A follower is played by name for an owner who plays their own part of the turn.
    follower = None if name == turn else scene.ids[name]
    ours, theirs = (tuple(sorted(read_tactics(context.game, text))) for text in (tactics, foe_tactics))
    _remark_on_tactics(context, scene[name], tactics, foe_tactics)
    request, moment = context.request, waiting.moment_of(context.state)
    series = Series(context.table.journal.head().id + 1, follower, stay or name != turn, ours, theirs)
    # The series has no last command yet, so this one stands in for it, with the seat and the moment of them all.
    stand_in = Pending(
        _END, "", supply.asked, context.seat, request.secret, moment, attended=request.attended, series=series
    )
    commands = go_on(context, stand_in, supply)
    return {"name": name, "commands": commands, "ended": waiting.moment_of(context.table.state()) != moment}


def _remark_on_tactics(context: Play, actor: Creature, ours: str, theirs: str) -> None:
    """Tactics for the other side alone were probably meant for the one who is played."""
    own, others, flag = (theirs, ours, "--foe-tactics") if actor.foe else (ours, theirs, "--tactics")
    if read_tactics(context.game, others) and not own:
        side = "the party's" if actor.foe else "the foes'"
        remedy = f"For {actor.name}, undo and give them with {flag}."
        context.remark(f"Those tactics are {side}, so {actor.name} plays by default.", typed=remedy)


def _check_nothing_waits(context: Play, names: tuple[str, ...]) -> None:
    for pending in context.pending.values():
        actor = pending.call.args.get(actor_of(context.table.commands[pending.call.command]) or "")
        if pending.series or pending.passes_turn or actor in names:
            rolls, title = listed(map(waiting.title_of, pending.due)), waiting.plain_title(pending.command)
            raise Refusal(f"The turn is under way: {title} waits for {rolls}. Answer that, or cancel it.")


def go_on(context: Play, last: Pending, supply: Supply) -> list[str]:
    """Give the commands that follow the `last` of a series, until one waits or the turn is over. Gives their lines.

    A refusal stops the series and undoes nothing, since it may come after a player's answer.
    """
    assert last.series is not None
    series, lines = last.series, list[str]()
    while True:
        context.state, context.pending = context.table.state_and_waiting()
        is_held_up = any(each.series and each.series.id == series.id for each in context.pending.values())
        if is_held_up or waiting.moment_of(context.state) != last.moment:
            break
        try:
            if (call := _next_call(context, series)) is None:
                break
            if last.attended and not last.secret and (seating := seating_in(context.table.journal)):
                call = panel_for(context.game).leaving_choices(call, seating.characters(context.state))
            series = replace(series, given=series.given + 1)
            line = spell(call, context.table.commands, as_title=True)
            _tell_gm(context, f"> {line}", logged=True)
            pending = Pending(call, line, supply.asked, last.seat, last.secret, last.moment, attended=last.attended)
            _, supply = context.play_once(None, replace(pending, series=series), supply)
        except Refusal as refusal:
            _tell_gm(context, f"The turn stops here, and is yours to finish. {reason_of(refusal)}")
            break
        lines.append(line)
    LiveDice(supply).check_all_used()
    return lines


def _next_call(context: Play, series: Series) -> Call | None:
    state = context.state
    turn = state.fight.turn if state.fight else None
    name = next((each for each, id in state.ids.items() if id == series.follower), None) if series.follower else turn
    if name is None:
        return None
    held = tuple(waiting.held_claims(context.pending.values()))
    inquiry = Inquiry(context.game, state, context.table.commands, held=held)
    chosen = ChosenTactics(frozenset(series.tactics), frozenset(series.foe_tactics))
    planner = TurnPlanner(inquiry, name, chosen, series.given)
    if not series.given and (obstacle := planner.obstacle()):
        _tell_gm(context, obstacle)
    if series.given < MOST_COMMANDS and (step := planner.next_step()):
        return step.call
    if not series.given:
        _tell_gm(context, planner.why_idle())
    if not series.stay and not (series.given and (others := planner.interrupters())):
        return _END
    reason = "" if series.stay else f", since {listed(others)} may act as it ends"
    if context.seat.is_gm:
        context.remark(f"It is still {turn}'s turn{reason}.", typed="To end it, type next.")
    return None


def _tell_gm(context: Play, text: str, *, logged: bool = False) -> None:
    if context.seat.is_gm:
        context.tell(Line(text, logged=logged))
