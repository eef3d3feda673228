"""What Legends of Cphera gives its designers. It has no classes to chart."""

from rollkeeper.forecast.design.workshop import Workshop
from rollkeeper.games.cphera.character import Character
from rollkeeper.games.cphera.house_rules import HouseRules


class CpheraWorkshop(Workshop[Character, HouseRules]):
    entries_field = "specials"
