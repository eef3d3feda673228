"""Combat, "Intercept": where the one who intercepts must get to, and their going there."""

from itertools import islice

from rollkeeper.core.board.board import Board, board_of
from rollkeeper.core.board.hexes import Hex, distance, name_of, ray, span
from rollkeeper.core.board.movement import ANY_LENGTH, Stride
from rollkeeper.core.board.paths import Route
from rollkeeper.core.board.planning import as_known_to
from rollkeeper.core.board.plans import Plan
from rollkeeper.core.board.telling import tell_place
from rollkeeper.core.board.walking import Walk, enter
from rollkeeper.core.offers import accepted
from rollkeeper.core.sides import are_allied
from rollkeeper.dice.protocol import GM_ONLY
from rollkeeper.games.ettes.attacks import Strike
from rollkeeper.games.ettes.free_moves import FreeGoing
from rollkeeper.games.ettes.movement import move_speed
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.points import ACTIONS
from rollkeeper.games.ettes.reactions import INTERCEPT

HEXES = 3
TAKE_PLACE = "take place"
"""The offer that follows an Intercept."""
_TAGS = frozenset(["movement", "unprovoking", f"action:{INTERCEPT}"])


def _going(scene: Play, name: str) -> FreeGoing:
    """Ruling: it provokes nothing, and one who is slower than 3 hexes gets only that far."""
    return FreeGoing(scene, name, min(HEXES, move_speed(scene[name])), _TAGS)


def _places(board: Board, name: str, attacker: str, ally: str, *, melee: bool) -> set[Hex]:
    """Next to both or, against a shot, on the line between them. Between two who are adjacent there is none."""
    theirs, own = board.footprint(attacker), board.footprint(ally)
    if melee:
        near = board.in_sight_within(own, len(board.footprint(name)))
        return {hex for hex in near if span(filled := board.footprint(name, hex), own) == 1 == span(filled, theirs)}
    start, end = min(((one, other) for one in theirs for other in own), key=lambda pair: distance(*pair))
    between = distance(start, end) - 1
    lines = (islice(ray(*ends), between) for ends in ((start, end), (end, start)) if between > 0)
    return {hex - step for line in lines for hex in line for step in board.footprint(name, 0)}


def _route(scene: Play, board: Board, name: str, attacker: str, ally: str, *, melee: bool) -> Route | None:
    """The shortest, and of those the one that ends nearest to the ally."""
    places = _places(board, name, attacker, ally, melee=melee)
    if not places or span([board.places[name]], places) > HEXES:
        return None
    going = _going(scene, name)
    known = as_known_to(scene, board, name)
    ends = next((ring & places for ring in going.reachable(known, going.hexes) if ring & places), None)
    if ends is None:
        return None
    end = min(ends, key=lambda hex: (distance(hex, board.places[ally]), hex))
    return going.route(known, going.footing(known), [end], {}, ANY_LENGTH)


def _board_with(scene: Play, *names: str) -> Board | None:
    board = board_of(scene)
    return board if board is not None and all(name in board for name in names) else None


def _target(strike: Strike) -> str:
    return strike.situation.other.name if strike.situation.other else ""


def _is_close(board: Board, attacker: str, strike: Strike) -> bool:
    """Ruling: a spell on one who is adjacent is intercepted as a melee attack is, and a thrown weapon as a shot."""
    if strike.weapon.kind == "spell" or strike.weapon.range:
        return board.apart(attacker, _target(strike)) == 1
    return strike.weapon.kind == "melee"


def on_watch(scene: Play, attacker: str, strike: Strike) -> list[str]:
    """The target's allies on the map whose owners have turned the offer on.

    Ruling: nobody is offered it where any of the three is unseen, since even a wait would tell of them.
    """
    # The dict's own method, so that odds do not take the attack to depend on everyone.
    ally, everyone = _target(strike), dict.values(scene.creatures)
    names = [each.name for each in everyone if each.sheet.offers and INTERCEPT in dict(each.sheet.offers)]
    if not names or (board := _board_with(scene, attacker, ally)) is None or are_allied(scene[attacker], scene[ally]):
        return []
    allies = (name for name in names if name != ally and name in board and are_allied(scene[name], scene[ally]))
    return [name for name in allies if all(map(board.is_in_view, (name, attacker, ally)))]


def why_not(scene: Play, name: str, attacker: str, strike: Strike) -> str | None:
    if (board := _board_with(scene, name, attacker, ally := _target(strike))) is None:
        return None
    if _route(scene, board, name, attacker, ally, melee=(melee := _is_close(board, attacker, strike))):
        return None
    where = f"next to both {ally} and {attacker}" if melee else f"directly between {ally} and {attacker}"
    return f"{name} cannot Intercept: no hex {where} is within their reach by a move of {_going(scene, name).hexes}."


def go(scene: Play, name: str, attacker: str, strike: Strike) -> None:
    """Into the way of the blow, and then, if they like, into the ally's place."""
    if (board := _board_with(scene, name, attacker, ally := _target(strike))) is None:
        return
    if (route := _route(scene, board, name, attacker, ally, melee=_is_close(board, attacker, strike))) is None:
        return
    if route.costs:
        Walk(Plan(_going(scene, name), route, (Stride(HEXES, provokes=False),), (), (), True)).run()
    board = _board_with(scene, name, attacker, ally)
    if board is None or board.apart(name, ally) != 1 or scene[name].status != "up":
        return
    here, there = board.places[name], board.places[ally]
    aside = next(ray(there, 2 * there - here))

    def why_no_room(board: Board) -> str | None:
        return board.without([name]).why_no_room(ally, aside) or board.without([ally]).why_no_room(name, there)

    # The offer goes by what its side knows, since the lack of one would tell of what is hidden or under the fog.
    if why_no_room(as_known_to(scene, board, name) if scene[name].foe else board.as_known((name, ally))):
        return
    what = f"take the place of {ally}, who goes to {name_of(aside)}"
    if accepted(ACTIONS, scene[name], TAKE_PLACE, what, (), (), scene.dice) is None:
        return
    if reason := why_no_room(board):
        scene.dice.announce(f"{name} and {ally} stay where they are.", scene[name], scene[ally])
        scene.dice.say(reason, GM_ONLY)
        return
    line = f"{name} takes the place of {ally} at {name_of(there)}, and {ally} goes to {name_of(aside)}."
    tell_place(scene.dice, board, name, line, there, aside)
    enter(scene, ally, aside, "forced")
    enter(scene, name, there, "walked")
