"""To be asked about a hidden foe would tell a player of it, so the GM is asked in their place."""

import pytest
from msgspec.structs import replace

from rollkeeper import Campaign
from rollkeeper.campaign import read_line


@pytest.mark.parametrize(
    ("kara", "line", "question"),
    [
        ("level=17 weapon=unarmed", "attack Sniper Kara --react none --dice 30,1", "strike back at Sniper"),
        ("abilities=weapon_turn uses_flow=no", 'use Kara "weapon turn" Sniper --force', "whom Sniper attacks"),
    ],
)
@pytest.mark.parametrize("is_hidden", [False, True])
def test_a_player_is_asked_about_a_foe_only_if_it_is_in_sight(kara, line, question, is_hidden):
    with Campaign.scratch("ettes") as table:
        table.do("rule abilities book")
        table.do(f"add Kara max_hp=90 melee=60 {kara}")
        table.do("add Orc max_hp=30 --foe")
        table.do(f"add Sniper max_hp=30 melee=50 weapon=d6 --foe {'--hidden' if is_hidden else ''}")
        [due] = table._table.submit(replace(read_line(table._table, line), attended=True)).waiting
        assert question in due["why"]
        view = table.seat("Kara").view()
        assert [prompt["why"] for prompt in view["waiting"]] == ([] if is_hidden else [due["why"]])
        assert ("Sniper" in str(view)) is not is_hidden
