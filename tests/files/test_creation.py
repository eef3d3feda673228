import pytest
from files.helpers import creatures, played

from rollkeeper import Campaign, Refusal
from rollkeeper.games.ettes.facts import FACTS


@pytest.mark.parametrize("class_name", FACTS.classes)
def test_the_product_can_finish_any_class_with_eight_rolled_skills_and_two_bonuses(class_name):
    campaign = played("ettes")
    reply = campaign.do(f"create Runa --class {class_name} --dice " + "1," * 32 + "auto")
    skills = campaign.sheet("Runa")["skills"].values()
    assert not reply.waiting
    assert (sum(skill > 30 for skill in skills), sum(skills)) == (8, 19 * 30 + 8 * 14 + 20)


def test_creation_asks_in_the_books_order_and_survives_a_restart(tmp_path):
    with Campaign.create(tmp_path / "c", "ettes") as campaign:
        campaign.call("define", kind="class", name="War Priest", fields={"hit_die": "d10"})
        asked = [campaign.do("create Runa").waiting[0]["why"]]
    skills = "melee ranged agility athletics endurance perception willpower"
    for answer in ("war-priest", skills, "religion", "human", "insight", "folk-hero"):
        with Campaign(tmp_path / "c") as campaign:
            asked.append(campaign.do(f"answer {answer}").waiting[0]["why"].partition(" (")[0])
    assert asked == [
        "class",
        "class skill 1",
        "class skill 8",
        "ancestry",
        "ancestry skill",
        "background",
        "background skill",
    ]
    with Campaign(tmp_path / "c") as campaign:
        assert campaign.do("answer influence").waiting[0]["why"] == "first perk"
        assert "Runa takes Eye of the Storm." in campaign.do("answer Eye of the Storm").log
        sheet = campaign.sheet("Runa")
        assert (sheet["class"], sheet["background"], sheet["skills"]["insight"]) == ("war priest", "Folk Hero", 40)
        campaign.do("undo")
        assert not creatures(campaign)


ALL_BUT_THE_PERK = (
    "create Runa class=druid ancestry=Elf background=Healer --background-skill medicine "
    "--skills melee,ranged,agility,athletics,endurance,perception,willpower,nature"
)


@pytest.mark.parametrize("answer", ["none", "NONE", "auto"])
def test_the_first_perk_can_be_left_for_later(answer):
    campaign = played("ettes", ALL_BUT_THE_PERK)
    assert campaign.do(f"answer {answer}").log[-2].startswith("One step is left, the first perk.")
    assert campaign.do("perk Runa Green Thumb").log == ["Runa takes Green Thumb: perk 1 of 1."]


@pytest.mark.parametrize(("answer", "part"), [("4", "Too many dice"), ("Odd: One", "without")])
def test_a_stray_face_or_a_bad_name_is_no_perk_and_the_question_stays(answer, part):
    campaign = played("ettes", ALL_BUT_THE_PERK)
    with pytest.raises(Refusal, match=part):
        campaign.do(f"answer {answer}")
    assert campaign.do("answer Catch 22").log[-2] == "Runa takes Catch 22."


@pytest.mark.parametrize(
    ("words", "part"),
    [
        ("--class wizzard", "wizzard"),
        ("weapon=swrod", "sword"),
        ("--ancestry Troll", "Troll"),
        ("--ancestry Human --ancestry-skill melee", "cannot raise melee"),
        ("--background-skill spellcasting", "cannot raise spellcasting"),
        ("--skills melee,melee", "each once"),
        ("melee=70", "use add"),
        ("class=rogue --class monk", "twice"),
        ("--perk a:b", "without"),
    ],
)
def test_a_bad_choice_is_refused_before_any_question(words, part):
    with pytest.raises(Refusal, match=part):
        played("ettes").do(f"create Runa {words}")


def test_cphera_offers_no_endurance_of_nought_and_at_most_three_primary_abilities():
    campaign = played("cphera", "create Runa")
    assert "0" not in campaign.do("answer 0").waiting[0]["options"]
    assert campaign.do("answer 4 3 3 3 3 3 3 speed agility charisma").waiting[0]["why"] == "Fortitude track"


def test_the_gm_answers_for_someone_who_is_still_being_created():
    campaign = Campaign.scratch("ettes")
    campaign.do("create Runa")
    campaign.do("create Bo")
    assert campaign.do("answer --for bo auto").result == {"added": ["Bo"]}
    assert [due["who"] for due in campaign.do("waiting").result["due"]] == ["Runa"]
