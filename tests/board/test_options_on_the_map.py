"""`options` lists what play allows, also where only the places of the two stand against it."""

import pytest

from rollkeeper import Campaign, Refusal

SCENE = [
    "rule abilities book",
    'add Sel spellcasting=90 mana=90 "spells=Frost Nova,Scorching Burst,Rapid Decay,Flame Jet"',
    *(f"add {name} --foe" for name in ("Orc", "Ogre", "Wolf")),
    "map new Cave 20x9",
    "terrain wall D1:D9",
    *(f"place {place}" for place in ("Sel A2", "Orc A1", "Ogre A8", "Wolf E2")),
]


@pytest.mark.parametrize("by_player", [True, False])
def test_every_option_on_a_map_is_accepted_from_whoever_asked(by_player):
    with Campaign.scratch("ettes", seed=0) as campaign:
        for line in SCENE:
            campaign.do(line)
        asker = campaign.seat("Sel") if by_player else campaign
        lines = [each["command"] for each in asker.do("options Sel --bare").result["options"]]
        assert 'cast Sel "scorching burst" Ogre' in lines
        for line in lines:
            try:
                asker.do(line)
            except Refusal as refusal:
                pytest.fail(f"{line}: {refusal}")
            campaign.do("undo")
