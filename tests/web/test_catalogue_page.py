"""The catalogue on the GM's screen and on a phone, which learns nothing of the foes' homebrew."""

import pytest

SWAMP = """
[mire_grasp]
kind = "ability"
name = "Mire <b>Grasp"
modifiers = [{ stat = "max_hp", add = 33 }]

[hag_spit]
kind = "spell"
action = { target = "other", each = [{ do = "spell_damage", amount = "7d4" }] }

[bog_hag]
kind = "foe"
max_hp = 30
"""
OPEN = 'open_to_players = true\n[reed_step]\nkind = "perk"'


@pytest.fixture
def swamp(server):
    server.do("rule abilities book")
    for file, text in (("swamp", SWAMP), ("open", OPEN), ("plans", '[ambush_plan]\nkind = "perk"')):
        server.gm.post("/gm/do", json={"call": {"command": "homebrew write", "args": {"file": file, "text": text}}})
    return server


def test_a_player_reads_homebrew_only_if_the_party_has_it_or_its_file_is_open(swamp):
    kara = swamp.seat("Kara")

    def readable(client, door):
        keys = ("mire_grasp", "hag_spit", "reed_step", "ambush_plan")
        by_page = [key for key in keys if client.get(f"/{door}/catalogue/entry", params={"key": key}).is_success]
        assert by_page == [key for key in keys if client.post("/api/line", json={"line": f"lookup {key}"}).is_success]
        return by_page

    assert len(readable(swamp.gm, "gm")) == 4
    assert readable(kara, "play") == ["reed_step"]
    assert "Hag Spit" not in kara.get("/play/catalogue", params={"words": "7d4"}).text
    swamp.do("set Ogre abilities=ambush_plan", "set Kara abilities=mire_grasp")
    assert readable(kara, "play") == ["mire_grasp", "reed_step"]
    assert "Mire &lt;b&gt;Grasp" in kara.get("/play/catalogue", params={"words": "mire"}).text
    assert not kara.post("/api/line", json={"line": "lookup rage --for Ogre"}).is_success
    assert kara.get("/gm/homebrew").status_code == 401


def test_a_printed_sheet_describes_each_entry_with_its_owners_numbers(server):
    server.do("rule abilities book", "use Kara rage")
    page = server.gm.get("/gm/print", params={"name": "Kara"}).text
    assert "2 of 3 left" in page
    assert "You deal +4 damage with attacks" in page


def test_a_phone_finds_an_entry_as_it_types_and_reads_it_at_another_tier(server, people):
    phone = people.player(server, "Kara")
    phone.page.goto(f"{server.url}/play/catalogue")
    phone.sees(".counts", "Spells")
    phone.page.get_by_label("Search").fill("frost shard")
    phone.sees(".found[open]", "2d8")
    phone.tap("Legendary")
    phone.sees(".found[open]", "8d8")
    assert phone.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(
    ("game", "words", "name", "told"),
    [
        ("ettes", "prone", "Prone", "Disadvantage"),
        ("ettes", "Battle Fatigue", "Battle Fatigue", ""),
        ("ettes", "shove", "Shove", "1 AP"),
        ("cphera", "prone", "Prone", "6"),
        ("cphera", "stand up", "Stand Up", "2 AP"),
    ],
)
def test_a_condition_or_a_common_action_comes_first_when_it_is_named(serving, game, words, name, told):
    server = serving(game, sample=False)
    [entry] = server.do(f"lookup {words}")["result"]["entries"]
    assert (entry["name"], told in " ".join(entry["description"])) == (name, True)
    page = server.gm.get("/gm/catalogue", params={"words": words}).text
    assert page.partition("<summary><b>")[2].startswith(f"{name}<")


def test_a_result_of_a_lookup_is_read_with_a_tap(server, people):
    phone = people.player(server, "Kara")
    phone.tap("More")
    phone.tap("Lookup")
    phone.find("form.command input:visible").first.fill("frost")
    phone.press("Enter")
    phone.tap("Frost Shard spell")
    phone.sees("#dialog-body", "2d8")
