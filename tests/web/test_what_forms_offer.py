"""A form offers only what can be done, and says beforehand what will come of it."""

import re

from playwright.sync_api import expect


def form(client, command, door="gm", **args):
    return client.post(f"/{door}/form", json={"call": {"command": command, "args": args}}).text


def preview(server, command, **args):
    return server.gm.post("/gm/preview", json={"call": {"command": command, "args": args}}).text


def test_a_party_check_starts_without_the_unconscious(serving):
    server = serving("cphera")
    server.do("set Finn hp=-1")
    ticked = re.findall(r'name="names" value="(\w+)" checked', form(server.gm, "check", names="party"))
    assert ticked == ["Kara", "Mira", "Tobin"]


def test_an_attack_offers_only_riders_that_go_with_it_and_have_no_switch(server):
    kara = server.seat("Kara")
    assert 'data-param="use"' not in form(kara, "attack", "play")
    with server.site.room.table.game.library.extended('[low_blow]\nkind = "rider"\nrides = "attack"', "trial.toml"):
        assert re.findall(r'type="checkbox" value="([^"]*)"', form(kara, "attack", "play")) == ["low_blow"]
        assert server.do('attack Kara Ogre --use "Low blow"')["ok"]


def test_passing_time_says_whom_it_will_drop(serving):
    server = serving("cphera")
    server.do("damage Mira 5 bleeding")
    assert "Mira will be" not in preview(server, "time", span="1 round")
    assert "Mira will be dead." in preview(server, "time", span="3 days")
    server.do("undo", "set Mira hp=-1")
    assert re.search(r"Mira ended dead in \d+ of \d+ trials", preview(server, "time", span="3 days"))


def test_a_task_that_moved_on_in_secret_can_be_told(server):
    server.do("extended start raft Kara athletics --successes 9")
    assert "Tell the players" not in server.gm.get("/gm").text
    server.do("extended roll raft --secret --dice 30")
    assert "Tell the players" in server.gm.get("/gm").text
    server.do("extended set raft")
    assert "Tell the players" not in server.gm.get("/gm").text


def test_forms_start_from_what_exists_and_say_what_they_leave_out(serving, people):
    server = serving("cphera")
    gm = people.gm(server)
    gm.select("Kara")
    gm.press("e")
    gm.tap("bleeding", "dialog[open]")
    expect(gm.find("dialog[open]").get_by_text("has no duration and cannot be secret")).to_be_visible()
    gm.press("Escape")

    server.do("damage Kara 5")
    hp = server.sheet("Kara")["hp"]
    gm.find("#amount").fill("+3")
    gm.tap("Damage", "#hit")
    gm.logs(f"now {hp - 3}/")

    gm.find('[data-open="/gm/commands"]').first.dispatch_event("click")
    gm.find("#finder").fill("define")
    gm.press("Enter")
    # The form for a foe is held up until its HP has been typed into the one that it replaces.
    held = []
    expect(gm.find("form.command")).to_be_visible()
    gm.page.route("**/gm/form", lambda route: held.append(route), times=1)
    gm.pick("Foe")
    gm.find("[data-field=max_hp]").fill("25")
    while not held:
        gm.page.wait_for_timeout(10)
    held[0].continue_()
    expect(gm.find("form[data-defined*=bandit]")).to_be_visible()
    gm.find("[data-param=name] input").fill("Bandit")
    expect(gm.find("[data-field=weapon]")).to_have_value("handaxe")
    gm.tap("Define", "dialog[open] footer")
    gm.logs("max HP 25")
    gm.logs("weapon handaxe")
