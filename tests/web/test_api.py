"""The API, and who may ask what of it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

import pytest
from web.serving import events

from rollkeeper import Campaign
from rollkeeper.core.command import Arg, command


def test_a_command_is_json_in_and_json_out(server):
    body = {"args": {"names": ["kara"], "skill": "endurance"}, "dice": "30"}
    assert server.gm.post("/api/commands/check", json=body).json() == {
        "ok": True,
        "result": {"target": 65, "roll": 30, "level": "hard", "passed": True},
        "rolls": [{"who": "Kara", "why": "Endurance check", "faces": [30]}],
        "waiting": [],
        "log": ["Kara's Endurance check: 30 against 65 / 33 / 17, a hard success."],
    }
    inner = {"command": "check", "args": body["args"]}
    odds = server.gm.post("/api/commands/odds", json={"args": {"command": inner, "of": "passed"}}).json()
    assert odds["result"]["odds"]["true"] == "13/20"


@pytest.mark.parametrize(("last", "status"), [("2", 200), ("2.0", 200), ("2.5", 400), ("1e999", 400), ('"2"', 400)])
def test_an_integer_is_what_json_schema_calls_one(server, last, status):
    assert server.gm.post("/api/commands/log", content=f'{{"args": {{"last": {last}}}}}').status_code == status


@pytest.mark.parametrize("game", ["ettes", "cphera"])
def test_every_command_has_a_form_and_a_route_unless_it_needs_a_file(serving, game):
    server = serving(game)
    paths = server.gm.get("/api/openapi.json").json()["paths"]
    names = set(server.site.room.table.commands)
    assert {name for name in names if f"/api/commands/{name.replace(' ', '-')}" not in paths} == {
        "import",
        "export",
        "template",
        "homebrew export",
    }
    for name in names:
        assert f'data-command="{name}"' in server.gm.post("/gm/form", json={"call": {"command": name}}).text


def test_a_players_document_holds_only_what_a_player_may_ask(server):
    document = server.seat("Kara").get("/api/openapi.json").json()
    assert "/api/commands/damage" not in document["paths"]
    arguments = document["components"]["schemas"]["AttackArgs"]
    assert arguments["required"] == ["target"]
    assert "force" not in arguments["properties"]


@pytest.mark.parametrize(
    ("path", "body", "status", "says"),
    [
        ("damge", "{}", 404, "Did you mean damage?"),
        ("damage", "{", 400, "not the JSON"),
        ("damage", b'{"args": {"names": ["\xff"], "amount": 1}}', 400, "not the JSON"),
        ("damage", '{"args": {"names": ["Kara"]}}', 400, "amount"),
        ("damage", '{"args": {"names": ["Krara"], "amount": 1}}', 409, "Did you mean Kara?"),
        ("odds", '{"args": {"command": {"command": "x", "args": {"a": ' + "[" * 50_000, 400, "not the JSON"),
        ("roll", "9" * 300_000, 413, "256,000 bytes"),
    ],
    ids=range(7),
)
def test_a_bad_request_gets_its_cause_and_changes_nothing(server, path, body, status, says):
    response = server.gm.post(f"/api/commands/{path}", content=body)
    assert (response.status_code, response.json()["ok"]) == (status, False)
    assert says in response.json()["error"]
    assert server.gm.get("/api/view").json()["entry"] == 0


def test_a_body_of_no_stated_length_is_limited_too(server):
    assert server.gm.post("/api/line", content=(b" " * 65_536 for _ in range(5))).status_code == 413


@pytest.mark.parametrize(
    "line",
    ["backup {}", "export {}.csv", "template {}.csv", "import {}.csv", "odds --over mod=0..1 --csv {} check 50"],
)
def test_no_request_names_a_file_on_the_server(server, tmp_path, line):
    for door in ("/api/line", "/gm/do"):
        assert server.gm.post(door, json={"line": line.format(tmp_path / "wanted")}).status_code == 403
    assert not list(tmp_path.glob("wanted*"))


@pytest.mark.parametrize("line", ["forecast --over level=1", "worth melee=70 --for Kara", "balance"])
def test_no_request_resumes_from_a_file_or_uses_a_cluster(server, tmp_path, line):
    for flag in (f"--resume {tmp_path / 'wanted'}", "--dask local"):
        assert server.gm.post("/api/line", json={"line": f"{line} {flag}"}).status_code == 403


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("check Kara melee", 200),
        ("attack Kara Ogre --with great", 200),
        ("check Finn melee", 403),
        ("check Kara,Finn melee", 403),
        ("check Kara melee --secret", 403),
        ("check Kara melee --dice pass", 409),
        ("attack Kara Ogre --with 100d100", 409),
        ("attack Kara Ogre --force", 403),
        ("damage Ogre 5", 403),
        ("undo", 403),
        ("forecast", 403),
    ],
)
def test_a_player_acts_only_for_their_own_character_and_within_the_rules(server, line, status):
    assert server.seat("Kara").post("/api/line", json={"line": line}).status_code == status


def test_a_character_that_has_become_a_foe_is_no_longer_the_players(server):
    kara = server.seat("Kara")
    server.do("set Kara foe=yes")
    assert kara.post("/api/line", json={"line": "check Kara melee"}).status_code == 403
    assert kara.get("/api/view").json()["sheet"] is None


def test_a_player_withdraws_a_roll_only_before_a_die_has_fallen_and_cannot_fill_the_queue(server):
    kara = server.seat("Kara")
    for line in ("check Kara melee --adv --dice 99", "check Kara agility --dice ask"):
        kara.post("/api/line", json={"line": line})
    for _ in range(2):
        kara.post("/play/withdraw", json={})
    assert [due["why"] for due in kara.get("/api/view").json()["waiting"]] == ["Melee check"]
    statuses = [kara.post("/api/line", json={"line": "roll d6 --dice ask"}).status_code for _ in range(5)]
    assert statuses == [200] * 4 + [409]


def test_a_request_sent_many_times_at_once_applies_once(server):
    body = {"line": "damage Ogre 1d6", "id": "one"}
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda _: server.gm.post("/api/line", json=body).json(), range(6)))
    assert replies == [replies[0]] * 6
    assert server.sheet("Ogre")["hp"] == 200 - replies[0]["result"]["amount"]


def test_a_change_from_another_program_reaches_the_streams(server):
    with events(server.seat("Kara"), "/api/events") as phone, Campaign(server.path) as terminal:
        next(phone)
        terminal.do("damage Kara 7")
        assert next(phone)["sheet"]["hp"] == 93


def test_a_slow_question_holds_up_nobody_and_stops_when_its_asker_goes(server):
    begun, stopped = threading.Event(), threading.Event()

    @command("ponder", "ponder", "Odds", scope="table", reads=True)
    def ponder(context, *, long: Annotated[bool, Arg("For ever.")] = True):
        try:
            while True:
                begun.set()
                context.progress(0)
        finally:
            stopped.set()

    server.site.room.table.commands = {**server.site.room.table.commands, "ponder": ponder}
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(server.client(server.key).post, "/api/line", json={"line": "ponder"}, timeout=2)
        assert begun.wait(5)
        server.do("damage Ogre 7")
        assert not stopped.is_set()
        assert "timed out" in str(asking.exception())
    assert stopped.wait(5)


def test_files_go_in_and_out_as_bodies_and_only_the_recap_is_a_players(server):
    kara, party = server.seat("Kara"), b"name,level\nWren,3\n"
    assert server.gm.post("/api/import?name=a.csv&preview=true", content=party).json()["result"]["added"] == ["Wren"]
    assert "Wren" not in server.gm.get("/api/downloads/party.csv").text
    assert kara.post("/api/import?name=a.csv", content=party).status_code == 403
    server.gm.post("/api/import?name=a.csv", content=party)
    assert "Wren" in server.gm.get("/api/downloads/party.csv").text
    names = ("recap.md", "gm-recap.md", "party.csv", "campaign.json", "backup.rollkeeper")
    assert [kara.get(f"/api/downloads/{name}").status_code for name in names] == [200, 403, 403, 403, 403]
    assert {server.gm.get(f"/api/downloads/{name}").status_code for name in names} == {200}


def test_hexes_may_be_a_list_and_a_wrong_field_is_told_the_right_ones(server):
    for line in ("map new Cave 8x8", "place Kara C4"):
        server.gm.post("/api/line", json={"line": line})
    painted = server.gm.post("/api/commands/terrain", json={"args": {"kind": "wall", "hexes": ["a1", "B1:B2"]}})
    assert painted.json()["result"] == {"hexes": 3}
    refused = server.seat("Kara").post("/api/commands/move", json={"args": {"hex": "c5"}})
    assert "may have name, hexes, step and use." in refused.json()["error"]


def test_a_picture_sent_as_a_form_is_told_to_come_as_the_body(server):
    server.gm.post("/api/line", json={"line": "map new Cave 8x8"})
    refused = server.gm.post("/api/pictures/map", files={"file": b"\x89PNG"})
    assert (refused.status_code, "as the request's body" in refused.json()["error"]) == (400, True)
