"""Four level 6 characters by the book, as the chart of classes builds them, against six standard foes."""

from rollkeeper import Campaign
from rollkeeper.core.scene import Scene
from rollkeeper.forecast.design.workshop import workshop_of
from rollkeeper.forecast.played import Matchup
from rollkeeper.forecast.tactics import ChosenTactics
from rollkeeper.odds.sampling import Average

PARTY = {"Brann": "barbarian", "Kara": "fighter", "Sela": "sorcerer", "Dara": "druid"}
LEVEL, FOES = 6, 6


def real_party(campaign=None):
    """A campaign with both sides on the table, and no fight begun. It is a scratch one unless one is given."""
    campaign = campaign or Campaign.scratch("ettes", seed=1)
    campaign.do("rule abilities book")
    table = campaign._table
    workshop = workshop_of(table.game)
    for name, key in PARTY.items():
        scene = Scene(table.game, table.state(), Average())
        class_path = next(each for each in workshop.class_paths(scene) if each.class_key == key)
        campaign.call("build", name=name, fields=workshop.build(scene, class_path, LEVEL, [name]))
        campaign.do(f'set {name} "items=2 healing potions"')
    campaign.do(f"muster {FOES} Raider standard")
    return campaign


def real_matchup(seed=1):
    """Called with a number, it plays that fight."""
    table = real_party()._table
    return Matchup(table.game, table.state(), ChosenTactics(), seed)
