"""A campaign of each released format, which every later release must open. These files are never made again."""

import shutil
from pathlib import Path

import pytest

from rollkeeper import Campaign


@pytest.mark.parametrize("name", ["1-ettes", "1-cphera"])
def test_a_campaign_of_a_released_format_plays_on(name, tmp_path):
    with Campaign(shutil.copy(Path(__file__).parent / "formats" / f"{name}.sqlite", tmp_path)) as campaign:
        assert (campaign.do("show").result["turn"], campaign.sheet("Kara")["conditions"]) == ("Kara", ["vigor"])
        assert campaign.do("log").result["entries"][0]["command"] == "define foe imp max_hp=5"
        for line, hp in (("foe imp", 40), ("undo", 40), ("answer 4", 44), ("undo", 40), ("next", 40)):
            campaign.do(line)
            assert campaign.sheet("Ogre")["hp"] == hp
