"""A sheet's attack lines are true of a creature with abilities. The values are model-labelled."""

import pytest

from rollkeeper import Campaign


def line_of(fields, *commands):
    with Campaign.scratch("ettes") as table:
        for command in ("rule abilities book", f"add Kara melee=72 {fields}", *commands):
            table.do(command)
        return " | ".join(table.do("show Kara").reports[1].rows[0])


@pytest.mark.parametrize(
    ("fields", "parts"),
    [
        ("level=5 weapon=greataxe", ["2d10+7 slashing", "Axe, two-handed", "ignores 2 DR for journeyman axe"]),
        ("weapon=dagger", ["Finesse, one-handed", "no off-hand penalty"]),
        ("weapon=mace", ["off hand -10"]),
        ('level=5 weapon=mace "perks=Dual Wield:journeyman"', ["no off-hand penalty"]),
        ("weapon=glaive proficiencies=axe", ["Melee 52 / 26 / 13", "reach 2", "-20 to hit for no proficiency"]),
        ('level=20 weapon=d8 "perks=Critical Focus,Devastating Blow:legendary"', ["on 10 or less", "(5d8+9) x 3"]),
    ],
)
def test_a_line_has_what_the_weapon_and_the_perks_give(fields, parts):
    line = line_of(fields)
    assert [part for part in parts if part not in line] == [], line


def test_a_line_names_the_bonus_of_an_effect():
    line = line_of("class=barbarian level=5 weapon=greatsword", "use Kara rage")
    assert "2d10+7 slashing + 4" in line
    assert "4 damage for rage" in line
