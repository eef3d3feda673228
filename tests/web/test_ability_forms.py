"""What the forms and pages of abilities offer, and that none of them depends on what a foe has."""

import html
import json
import re

import pytest
from web.real_characters import FOES, KARA, SEL, with_everything


@pytest.fixture
def table(serving):
    server = serving(sample=False)
    server.do("rule abilities book", *FOES)
    return server


def form(client, command, door="play", **args):
    return client.post(f"/{door}/form", json={"call": {"command": command, "args": args}}).raise_for_status().text


def offered(page, key):
    control = re.search(rf'<fieldset[^>]* data-param="{key}".*?</fieldset>', page, re.DOTALL)
    return control and [html.unescape(each) for each in re.findall(r'<input [^>]*value="([^"]+)"', control[0])]


def buttons(page):
    """What each sends, by its words."""
    found = re.findall(r'data-(do|form)="([^"]+)"[^>]*>(?:<b>)?([^<]+)', page)
    return {html.unescape(words): (kind, json.loads(html.unescape(sent))) for kind, sent, words in found}


def test_a_spell_is_heightened_only_under_that_rule_and_up_to_the_casters_tier(table):
    table.do(SEL)
    sel = table.seat("Sel")
    assert offered(form(sel, "cast", spell="frost shard"), "heighten") is None
    table.do("rule spell_scaling heightened")
    assert offered(form(sel, "cast", spell="frost shard"), "heighten") == ["journeyman"]


def test_a_form_asks_for_an_amount_and_leaves_out_a_pick_that_is_impossible(table):
    table.do("add Wen class=witch level=6 abilities=blood_magic", KARA)
    assert 'type="number" min="1"' in form(table.seat("Wen"), "use", ability="blood magic")
    assert offered(form(table.seat("Kara"), "use", ability="rage"), "pick") is None


def test_a_check_offers_each_rider_for_the_skills_that_it_suits(table):
    table.do("add Finn max_hp=20 perks=eavesdropper abilities=lucky")
    finn = table.seat("Finn")
    page = form(finn, "check")
    assert offered(page, "use") == ["eavesdropper", "lucky"]
    [only] = re.findall('data-only-with="([^"]+)"', page)
    assert json.loads(html.unescape(only)) == ["skill", ["perception"]]
    _, sent = buttons(finn.get("/play/entry?name=Finn&key=eavesdropper").text)["Perception check with it"]
    assert "uses Eavesdropper" in " ".join(finn.post("/play/do", json=sent).json()["log"])


def test_a_story_entry_has_a_button_that_reminds_the_table(table):
    table.do("add Finn max_hp=20 abilities=spell_dreamer")
    finn = table.seat("Finn")
    _, sent = buttons(finn.get("/play/entry?name=Finn&key=spell_dreamer").text)["Remind the table"]
    assert "Spell Dreamer" in finn.post("/play/do", json=sent).json()["log"][0]


def test_a_sustained_spell_is_named_on_both_screens_and_has_a_button_that_ends_it(table):
    table.do(SEL, 'cast Sel "dancing blade" --dice 50,auto')
    sel = table.seat("Sel")
    assert all("sustaining Dancing Blade" in page.text for page in (sel.get("/play"), table.gm.get("/gm")))
    kind, sent = buttons(sel.get("/play").text)["Stop Sustaining"]
    assert kind == "form"
    sel.post("/play/do", json=sent).raise_for_status()
    assert table.sheet("Sel")["sustaining"] is None


def test_gear_is_handled_from_its_page_and_only_the_gm_gives_from_nowhere(table):
    table.do(SEL)
    sel = table.seat("Sel")

    def page(client, door, title):
        return buttons(client.get(f"/{door}/entry", params={"name": "Sel", "key": f"thing:{title}"}).text)

    assert list(page(sel, "play", "Coins")) == ["Buy…", "Give…", "Pay or drop…"]
    assert "Give to Sel…" in page(table.gm, "gm", "Coins")
    sel.post("/play/do", json=page(sel, "play", "Longsword")["Wield"][1]).raise_for_status()
    assert list(page(sel, "play", "Longsword")) == ["Stow", "Give…", "Drop…"]
    assert next(iter(page(sel, "play", "Healing Potion"))) == "Use"
    assert 'data-fills="Healing Potion">Healing Potion, ' in form(sel, "buy")


def test_the_gm_has_a_foes_abilities_and_a_phone_has_no_page_of_them(table):
    table.do(with_everything("Lich", "sorcerer") + " --foe", KARA)
    assert "Frost Shard" in buttons(table.gm.get("/gm/sheet?name=Lich").json()["sheet-body"])
    assert offered(form(table.gm, "cast", "gm", name="Lich", spell="frost shard"), "targets")[0] == "Kara"
    kara, cast = table.seat("Kara"), {"command": "cast", "args": {"name": "Lich", "spell": "frost shard"}}
    asked = [kara.get(f"/play/{page}?name=Lich&key=frost_shard") for page in ("entry", "advice")]
    asked += [kara.post("/play/preview", json={"call": cast})]
    assert all("is not yours to act for" in each.text for each in asked)
    assert "Frost" not in form(kara, "cast", name="Lich", spell="frost shard")


def test_a_special_ability_of_cphera_has_a_button(serving):
    server = serving("cphera")
    text = '[jab]\nkind = "ability"\npool = { size = 2, refills = "rest" }\n[jab.action]\ncost = { ap = 1, jab = 1 }\n'
    text += 'steps = [{ do = "heal", amount = 1 }]'
    server.gm.post("/api/import?name=jab.toml", content=text).raise_for_status()
    server.do("set Kara specials=jab")
    kara = server.seat("Kara")
    kara.post("/play/do", json=buttons(kara.get("/play").text)["Jab"][1]).raise_for_status()
    assert "1\N{NO-BREAK SPACE}of\N{NO-BREAK SPACE}2" in kara.get("/play").text


def test_no_page_of_a_players_changes_with_a_foes_abilities_pools_or_numbers(serving):
    calls = [
        {"command": "attack", "args": {"target": "Lich"}},
        {"command": "cast", "args": {"spell": "frost shard", "targets": ["Lich"]}},
        {"command": "use", "args": {"ability": "grapple", "targets": ["Lich"]}},
    ]

    def seen(*lich):
        server = serving(sample=False)
        server.site.room.id = "ours"
        server.do("rule abilities book", SEL, *lich, "fight start Sel,Lich")
        sel = server.seat("Sel")
        pages = [sel.get(path) for path in ("/play", "/api/view", "/play/advice?name=Sel")]
        pages += [sel.post(f"/play/{path}", json={"call": each}) for path in ("form", "preview") for each in calls]
        return [each.raise_for_status().text for each in pages]

    plain = seen("add Lich max_hp=10 --foe")
    mighty = f"{with_everything('Lich', 'sorcerer')} max_hp=900 armor=9 agility=90 size=large items=rope --foe"
    assert seen(mighty, "set Lich mana=3", "effect Lich warded dr=5") == plain
    assert "Mean damage" in plain[-2]


def test_what_a_foes_ability_lends_is_described_without_the_rest_of_it(table):
    text = """
[net]
kind = "ability"
[net.action]
target = "other"
steps = [{ do = "apply", to = "other", effect = "netted", source = "me" }, { do = "heal", to = "me", amount = 77 }]
[net.effects.netted]
grants = ["wriggle"]
[net.actions.wriggle]
granted = true
steps = [{ do = "damage", to = "me", amount = 33 }, { do = "end", effect = "netted" }]
"""
    table.gm.post("/api/import?name=net.toml", content=text).raise_for_status()
    table.do(KARA, "set Ogre abilities=net", "use Ogre net Kara")
    kara = table.seat("Kara")
    assert re.findall(r"\b(?:33|77)\b", form(kara, "use", ability="wriggle")) == ["33"]
    assert kara.get("/play/entry?name=Kara&key=net").status_code == 409
