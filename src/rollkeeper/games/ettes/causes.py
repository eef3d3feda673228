"""Telling the table which ability has decided something between two creatures."""

from rollkeeper.core.abilities.in_force import Term
from rollkeeper.dice.protocol import GM_DETAIL, Dice
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character


def tell_cause(what: str, cause: Term, parties: list[Character], dice: Dice) -> None:
    """Players are told of a cause that one of theirs has or gave, though a foe be the other party."""
    line = f"{what}, for {LIBRARY.of(parties[0]).name_of(cause.label)}."
    players = {each.name: LIBRARY.in_force(each) for each in parties if not each.foe}
    theirs = {carrier.label for in_force in players.values() for carrier in in_force.entries.values()}
    theirs |= {each.label for who in parties for each in who.effects if not who.foe or each.source in players}
    is_public = cause.label in theirs and not cause.secret
    dice.say(line, *parties, *[GM_DETAIL] if cause.secret else [], public=line if is_public else None)
