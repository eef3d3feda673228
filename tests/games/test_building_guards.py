"""What `build` refuses at once, its defaults, and followers as no player characters. The values are model-labelled."""

import pytest

from rollkeeper import Campaign, Refusal


@pytest.fixture
def table():
    with Campaign.scratch("ettes", seed=1) as campaign:
        campaign.do("rule abilities book")
        yield campaign


@pytest.fixture
def woods(table):
    table.do("build Tamsin class=hunter level=5 path=pathfinder --dice auto")
    table.do('use Tamsin "animal companion" --pick bear')
    table.do("add Morwen class=witch level=6")
    table.do("choose Morwen familiar toad")
    table.do("use Morwen familiar")
    return table


def owed(table, name):
    return [each["choice"] for each in table.do(f"owed {name}").result["owed"]]


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ("class=hunter armor=leather", 'no armor called "leather"'),
        ("armor=leather", 'no armor called "leather"'),
        ("class=hunter armor=heavy", "not proficient with heavy"),
        ("class=witch armor=light", 'no choice called "armor"'),
        ("perks=charj", 'no perk called "charj"'),
        ("perks=charge,fleet", "fewer perks"),
        ("class=witch spells=zap", 'no spell called "zap"'),
        ("class=hunter path=pathfinder", 'no choice called "path"'),
        ("ancestry=elf trait=resilience", 'no trait called "resilience"'),
        ("armour=light", "armor"),
    ],
)
def test_what_no_answer_could_mend_is_refused_before_any_question(table, fields, reason):
    with pytest.raises(Refusal, match=reason):
        table.do(f"build Z {fields}")
    assert table.do("waiting").result["due"] == []


@pytest.mark.parametrize("level", [6, 2])
def test_a_lower_level_is_left_to_set(table, level):
    table.do("add Dagna class=fighter level=7")
    with pytest.raises(Refusal, match=f'set "Dagna" level={level}'):
        table.do(f"build Dagna level={level} --dice auto")


@pytest.mark.parametrize(("name", "weapon"), [("witch", "Dagger"), ("sorcerer", "Dagger"), ("barbarian", "Greataxe")])
def test_the_default_weapon_suits_the_class(table, name, weapon):
    assert f"Z's weapon: {weapon}." in table.do(f"build Z class={name} --dice auto").log


def test_followers_gain_one_level_with_their_owners_and_no_perk(woods):
    log = " ".join(woods.do("level-up party").log)
    assert "Bear may take" not in log and "Toad may take" not in log and "fixed at 10" not in log
    assert [woods.do(f"show {name}").result["level"] for name in ("Bear", "Toad")] == [6, 7]


@pytest.mark.parametrize("line", ["perk Bear charge", "level-up Bear", "train Bear melee"])
def test_a_follower_does_not_advance_as_a_character(woods, line):
    with pytest.raises(Refusal, match="Bear follows Tamsin"):
        woods.do(line)


def test_a_companions_trainings_are_owed_to_it_and_to_its_owner(woods):
    woods.do("use Bear training --pick melee")
    assert owed(woods, "Bear") == owed(woods, "Tamsin") == ["training"] * 3
    assert owed(woods, "Toad") == []


def test_a_companion_leaves_with_the_path_that_gave_it(woods):
    woods.do("set Morwen level=2")
    assert "Bear is gone." in woods.do("set Tamsin level=4").log
    assert woods.do("show Toad").result["level"] == 2


def test_a_familiars_death_is_none_in_the_party(table):
    table.do("add Wen class=witch max_hp=900 melee=90 weapon=d12")
    table.do("use Wen familiar")
    table.do("add Orc max_hp=30 melee=90 weapon=d12 --foe")
    result = table.do("forecast --fights 100").result
    assert next(each for each in result["creatures"] if each["name"] == "Familiar")["drop"] > 0
    assert result["any_drop"] == result["any_death"] == 0
