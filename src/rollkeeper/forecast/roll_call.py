"""Whom a forecast counts on each side, for the GM to check."""

from rollkeeper.core.commands.staging import by_kind, stem
from rollkeeper.core.creature import C
from rollkeeper.core.scene import Rulebook
from rollkeeper.core.sides import side_of
from rollkeeper.core.state import R
from rollkeeper.core.words import listed
from rollkeeper.forecast.lineup import Lineup

SLIGHT = 5
"""One whose HP go so many times into another's looks like a familiar."""


def roll_call(game: Rulebook[C, R], lineup: Lineup[C, R]) -> list[str]:
    sentences = sides_in_words(game, lineup, with_foes=True)
    return [" ".join(sentences)] if sentences else []


def sides_in_words(game: Rulebook[C, R], lineup: Lineup[C, R], *, with_foes: bool) -> list[str]:
    """Nothing, unless someone is neither of the party nor a foe, or looks as if they should be neither.

    Numbered foes were added as a mob, and so are meant to fight whatever their sheets lack.
    """
    everyone = lineup.state.creatures.values()
    party, allies, foes = ([each for each in everyone if side_of(each) == side] for side in ("party", "ally", "foe"))
    rules, most = lineup.state.rules, max(each.max_hp for each in party)
    slight = [each for each in party if each.max_hp * SLIGHT <= most and game.sheet(each, rules)["level"] == 1]
    harmless = [each for each in foes if game.looks_harmless(each) and stem(each.name) == each.name]
    if not (allies or lineup.bystanders or slight or harmless):
        return []
    lines = [f"The party is {by_kind(party)}{f', against {by_kind(foes)}' if with_foes else ''}."]
    if allies:
        lines.append(f"It has the help of {by_kind(allies)}, whose wounds and deaths are not in its figures.")
    if lineup.bystanders:
        lines.append(f"Left out as no combatant: {listed(lineup.bystanders)}.")
    if slight:
        remedy = "set a companion's side to ally, or an onlooker's to bystander"
        lines.append(f"The party's risks include {by_kind(slight)}, with very few HP: {remedy}.")
    if harmless:
        lines.append(f"If {listed(each.name for each in harmless)} should not fight, set their side to bystander.")
    return lines
