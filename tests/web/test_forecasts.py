"""Forecasts on the GM's screen: the running one, its tactics, answers that sharpen, and the best move."""

import json
import re
import time

import pytest
from playwright.sync_api import expect
from web.browsing import PHONE
from web.serving import events

from rollkeeper.web import running, work

FIGHTERS = "max_hp=30 melee=70 weapon=2d12 reaction=none"
UNTABLED = "effect Orc 1 fury melee=+5 when=bloodied --lasting"
"""The tables do not hold it, so the fights are played."""


@pytest.fixture
def table(serving):
    server = serving("ettes", sample=False)
    server.do(f"add Kara {FIGHTERS}", f"add Finn {FIGHTERS}", f"add Orc {FIGHTERS} --foe --count 2")
    return server


def frames(server):
    with server.gm.stream("GET", "/gm/forecast") as response:
        yield from (json.loads(line[6:])["html"] for line in response.iter_lines() if line)


def margins(shown):
    return [int(found[1]) for html in shown if (found := re.search(r"±(\d+)", html))]


def comes_to_rest(server):
    deadline = time.monotonic() + 10
    while server.site.work._questions and time.monotonic() < deadline:
        time.sleep(0.02)
    return not server.site.work._questions


@pytest.mark.usefixtures("real_thing")
def test_the_running_forecast_sharpens_in_workers_until_it_will_do_and_is_then_kept(table, monkeypatch):
    monkeypatch.setattr(running, "ENOUGH", ((0, 15),))
    monkeypatch.setattr(running, "HUSH", 0)
    monkeypatch.setattr(work, "INTERVAL", 0)
    table.do(UNTABLED)
    shown = list(frames(table))
    assert "data-blank" in shown[0]
    assert margins(shown)[0] > 15 >= margins(shown)[-1]
    assert ["data-final" in html for html in shown].index(True) == len(shown) - 1
    table.do("roll 2d6", "map new Cave 5x5")
    assert list(frames(table)) == shown[-1:]


@pytest.mark.parametrize("change", ["damage Kara 5", None])
def test_the_running_forecast_is_dropped_when_the_fight_changes_or_nobody_looks(table, monkeypatch, change):
    monkeypatch.setattr(running, "ENOUGH", ())
    table.do(UNTABLED)
    shown = frames(table)
    next(html for html in shown if "±" in html)
    if change:
        table.do(change)
        assert not any("data-final" in html for html in shown)
    shown.close()
    assert comes_to_rest(table)
    assert not table.site.room.forecast.is_final


def test_what_decides_the_result_stands_beside_the_running_figure(table):
    table.do("add Innkeeper max_hp=6 side=bystander")
    caveats = table.do("forecast --fights 10")["result"]["caveats"]
    assert "Innkeeper" in caveats[-1]
    assert caveats[-1] in list(frames(table))[-1]


def test_a_bystander_alone_makes_no_fight_to_forecast(table):
    table.do("set Orc* side=bystander")
    assert list(frames(table)) == [""]


def test_tactics_are_checked_outlast_a_restart_and_reach_no_player(table):
    kara, screen = table.seat("Kara"), table.client(table.seating.screen)
    before = kara.get("/play").text, screen.get("/screen").text
    assert "no tactic" in table.gm.post("/gm/tactics", json={"tactics": "nonsense"}).json()["error"].lower()
    table.gm.post("/gm/tactics", json={"foe_tactics": "stand,focus"}).raise_for_status()
    assert (kara.get("/play").text, screen.get("/screen").text) == before
    assert {each.get(path).status_code for each in (kara, screen) for path in ("/gm/tactics", "/gm/forecast")} == {401}
    assert kara.post("/play/do", json={"line": "options Kara --rank", "watch": True}).status_code == 403
    table.stop()
    table.start()
    list(frames(table))
    assert table.site.room.forecast.result["tactics"]["foes"] == ["focus", "stand"]


def test_a_question_in_stages_ends_with_the_answer_that_a_terminal_gets_or_with_its_refusal(table, monkeypatch):
    monkeypatch.setattr(work, "INTERVAL", 0)
    table.do(UNTABLED)

    def stages(line):
        text = table.gm.post("/gm/do", json={"line": line, "watch": True}).text
        return [json.loads(each[6:]) for each in text.split("\n\n") if each]

    *rough, last = stages("forecast --fights 60")
    assert any("Stop here" in (each["reports"] or "") for each in rough)
    assert last["result"] == table.do("forecast --fights 60")["result"]
    assert "Stop here" not in last["reports"]
    assert not stages("forecast Nowhere")[-1]["ok"]


def test_the_chart_of_classes_is_drawn_on_its_page(table):
    line = "balance --classes fighter --levels 1 --encounters solo-boss --fights 4"
    page = table.gm.post("/gm/do", json={"line": line}).json()["reports"]
    assert re.search(r"<svg[^>]*viewBox.*Fighter.*</svg>", page, re.DOTALL)


def test_allies_and_bystanders_are_told_apart_on_every_screen(table):
    table.do(
        "add Guard side=ally", "add Cook side=bystander --foe", "map new Inn 5x5", "place Guard A1", "place Cook B2"
    )
    watchers = {"gm": table.gm, "play": table.seat("Kara"), "screen": table.client(table.seating.screen)}
    for door, client in watchers.items():
        with events(client, f"/{door}/events") as updates:
            page = "".join(map(str, next(updates).values()))
        for name, side in (("Guard", "ally"), ("Cook", "bystander")):
            marked = re.findall(rf'<(li|g) [^>]*data-id="{name}" data-side="{side}"', page)
            assert sorted(marked) == ["g", "li"], (door, name)


def test_tactics_combine_and_one_tap_plays_a_foes_turn_by_them(people, table):
    table.do("set Kara,Finn max_hp=200 hp=200", "set Finn hp=150", "fight start Orc 1,Kara,Finn,Orc 2")
    gm = people.gm(table)
    gm.sees("#forecast", "%")
    place = gm.find("#forecast .headline").bounding_box()
    gm.tap("Tactics")
    expect(gm.find("#means-focus")).to_be_visible()
    for label in ("Foes: Focus", "Foes: Power strike", "Party: No daily uses"):
        gm.page.get_by_label(label).click()
    gm.sees("#forecast", "3 chosen")
    assert table.site.room.forecast.result["tactics"] == {"party": ["no-daily-uses"], "foes": ["focus", "power-strike"]}
    gm.press("Escape")
    with gm.budget(1):
        gm.tap("Play the whole turn of Orc 1")
    gm.sees("#turn", "Kara")
    expect(gm.button("Play the whole turn")).to_be_disabled()
    assert table.sheet("Kara")["hp"] == 200
    assert table.sheet("Finn")["hp"] < 150
    gm.sees("#log", "Power Strike")
    with gm.budget(1):
        gm.press("u")
    gm.sees("#turn", "Orc 1")
    assert (table.sheet("Finn")["hp"], table.sheet("Orc 1")["ap"]) == (150, 5)
    assert gm.find("#forecast .headline").bounding_box() == place

    gm.press("b")
    gm.tap("Finn", ".aims")
    chance = table.do("odds --of hit attack Orc 1 Finn")["result"]["odds"]["true"]
    assert chance == "7/10"
    gm.sees('[data-id="On Finn"] [data-id=Attack]', "70%")
    gm.sees("#ranking .figure", re.compile(r"% (±|\d+–)\d"))
    gm.tap(re.compile("Attack on Kara"), "#ranking")
    gm.logs('attack "Orc 1" Kara')
    gm.lacks("dialog[open]")
    assert comes_to_rest(table)


def test_the_running_forecast_rests_while_a_narrow_screen_shows_another_part(people, table, monkeypatch):
    monkeypatch.setattr(running, "ENOUGH", ())
    table.do(UNTABLED)
    gm = people.gm(table, PHONE)
    gm.sees("#forecast", "±")
    gm.tap("Sheet", ".tabs")
    assert comes_to_rest(table)
    assert not table.site.room.forecast.is_final
    with gm.page.expect_request("**/gm/forecast"):
        gm.tap("Order", ".tabs")


def test_a_player_takes_an_action_from_its_figures_and_is_shown_no_ranking(people, table):
    table.do("fight start Kara,Orc 1,Orc 2")
    kara = people.player(table, "Kara", device=PHONE)
    with kara.budget(3):
        kara.tap("What should I do?")
        kara.tap("Orc 2", ".aims")
        kara.sees('[data-id="On Orc 2"] [data-id=Attack]', "70%")
        assert not re.search("Best|Drops|whole turn", kara.find("#dialog").inner_text(), re.IGNORECASE)
        kara.tap("Attack", '[data-id="On Orc 2"]')
    kara.logs("Kara")
    assert table.sheet("Kara")["ap"] == 3


def test_a_built_encounter_is_saved_at_the_risk_shown_and_joins_a_day(people, table):
    table.do("encounter save Gate Orc 1", "encounter save Yard Orc 2", "define foe rat max_hp=5 melee=50 weapon=d6")
    gm = people.gm(table)
    gm.tap("Encounters")
    gm.tap("Build to a risk")
    gm.pick("rat")
    gm.tap("Gate", "[data-param=with]")
    gm.find("[data-param=risk] input").fill("25")
    gm.page.get_by_label("Foes: Focus").click()
    gm.tap("Build", "dialog footer")
    label = gm.find(".saving [data-taken]")
    best = gm.find(".how-many :checked").get_attribute("value")
    gm.find(f'.how-many [value="{int(best) + 1}"]').click()
    expect(label).to_have_value(f"Gate and rat x{int(best) + 1}")
    shown = gm.find("tr:has(:checked) .measure").inner_text()
    label.fill("yard")
    assert "already" in label.evaluate("input => input.validationMessage")
    label.fill("Bridge")
    gm.press("Enter")
    gm.logs("Bridge")
    saved = table.do("forecast Bridge")["result"]
    assert saved["tactics"]["foes"] == ["focus"]
    assert f"{saved['lose']:.1%}".replace(".0%", "%") == shown

    gm.tap("Encounters")
    gm.tap("Forecast a day")
    for stop in ("Gate", "Bridge", "A short rest", "Yard"):
        gm.tap(stop, ".suggestions")
    gm.tap("Take out Bridge")
    gm.tap("Forecast", "dialog footer")
    gm.sees(".verdicts", "comes through the day")
    expect(gm.find("#dialog .report").first).to_have_text(re.compile("Gate.*rest.*Yard", re.DOTALL))
    gm.press("Escape")
    assert comes_to_rest(table)

    gm.tap("Encounters")
    gm.tap("Start Bridge")
    gm.sees("#forecast", "1 chosen")


def test_a_side_and_an_order_of_preference_are_set_by_taps(people, table):
    gm = people.gm(table)
    gm.tap("Add a character")
    gm.tap("From a sheet")
    gm.find("[data-param=name] input").fill("Cook")
    gm.find(".sides [value=bystander]").click()
    gm.tap("Add", "dialog footer")
    gm.sees("#sheet-head", "bystander")
    assert table.site.room.table.state().creatures["Cook"].foe
    gm.tap("Side and style")
    gm.find(".sides [value=ally]").click()
    for title in ("Shove", "Feint"):
        gm.tap(title, ".suggestions")
    gm.tap("Save", "dialog")
    gm.sees("#order", "Allies")
    assert [table.sheet("Cook")[key] for key in ("side", "prefers")] == ["ally", ["Shove", "Feint"]]
