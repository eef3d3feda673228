"""The commands that every game has."""

from rollkeeper.core.command import commands_in
from rollkeeper.core.commands import catalog, effects, fights, house_rules, muster, rolling, roster, showing

COMMON = commands_in(roster, catalog, muster, showing, rolling, effects, fights, house_rules)
