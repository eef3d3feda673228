"""Who gets in, from where, and how the server starts and stops."""

import os
import re
import signal
import subprocess
import sys
from types import SimpleNamespace

import httpx
import ifaddr
import pytest
from web.serving import PRETEND_LAN, events

from rollkeeper import Refusal
from rollkeeper.campaign import create_file
from rollkeeper.web.app import build_app
from rollkeeper.web.guard import BURST_SECONDS, OTHERS_RATE, Rates
from rollkeeper.web.network import LOOPBACK, lan_addresses, listen


def test_every_route_behind_a_door_needs_that_doors_token(server):
    stranger, kara, screen = server.client("guess"), server.seat("Kara"), server.client(server.seating.screen)
    shut_out = {"gm": [stranger, kara, screen], "play": [stranger, screen], "screen": [stranger], "api": [stranger]}
    tried = 0
    for route in build_app(server.site).routes:
        for client in shut_out.get(route.path.split("/")[1], []) if route.path != "/api/seats" else []:
            response = client.request(max(route.methods - {"HEAD"}), route.path.format(name="recap.md"), json={})
            assert response.status_code == 401, route.path
            tried += 1
    assert tried > 60


def test_the_api_takes_no_cookie_and_the_shared_screen_gives_no_command(server):
    browser = server.client()
    entered = browser.get(f"/gm?key={server.key}")
    assert entered.headers["location"] == "/gm"
    assert "httponly" in entered.headers["set-cookie"].lower()
    assert (browser.get("/gm").status_code, browser.get("/api/view").status_code) == (200, 401)
    assert browser.get(f"/gm?key={server.seating.screen}").status_code == 401
    assert server.client(server.seating.screen).post("/api/line", json={"line": "roll d6"}).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.test"},
        {"Origin": "http://elsewhere.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
    ],
)
def test_another_host_or_origin_is_refused_whatever_the_token(server, headers):
    assert server.gm.post("/gm/do", json={"line": "damage Kara 5"}, headers=headers).status_code == 403
    assert server.sheet("Kara")["hp"] == 100


def test_a_caller_has_a_burst_and_then_a_steady_rate():
    clock = SimpleNamespace(now=0.0)
    rates = Rates(lambda: clock.now)
    assert sum(rates.allows("one", 4) for _ in range(1000)) == 4 * BURST_SECONDS
    assert rates.allows("another", 4)
    clock.now += 1
    assert sum(rates.allows("one", 4) for _ in range(1000)) == 4


def test_a_flood_from_one_seat_is_refused_and_the_gm_plays_on(server):
    kara = server.seat("Kara")
    refused = next(
        r for _ in range(10 * OTHERS_RATE * BURST_SECONDS) if (r := kara.get("/api/none")).status_code == 429
    )
    assert refused.headers["retry-after"] == "1"
    assert server.sheet("Kara")["hp"] == 100


def test_a_seat_is_taken_once_follows_a_new_name_and_ends_when_revoked(server):
    kara = server.seat("Kara")
    for character in ("Kara", "Ogre", "Sniper"):
        body = {"invitation": server.seating.invitation, "character": character}
        assert server.client().post("/api/seats", json=body).status_code == 409
    with events(kara, "/api/events") as phone:
        next(phone)
        server.do("set Kara name=Karra")
        assert next(phone)["character"] == "Karra"
        server.gm.post("/gm/seats", json={"change": "free", "character": "Karra"})
        assert list(phone) == []
    assert kara.get("/api/view").status_code == 401


def test_new_links_shut_out_the_old_and_keep_the_seats_whose_tokens_no_file_holds(server):
    kara, old = server.seat("Kara"), server.seating
    server.gm.post("/gm/seats", json={"change": "new-links"})
    assert server.client().get(f"/join/{old.invitation}").status_code == 401
    assert server.client(old.screen).get("/screen").status_code == 401
    assert kara.get("/play").status_code == 200
    file = server.path.read_bytes()
    assert kara.headers["authorization"].split()[1].encode() not in file
    assert server.key.encode() not in file


def test_the_network_is_open_only_while_the_gm_has_it_so(server):
    link, phone = f"http://{PRETEND_LAN}:{server.port}/join/{server.seating.invitation}", server.client()
    with pytest.raises(httpx.ConnectError):
        phone.get(link)
    server.gm.post("/gm/seats", json={"change": "open-lan"})
    assert "Who do you play?" in phone.get(link).text
    with events(server.seat("Kara"), f"http://{PRETEND_LAN}:{server.port}/api/events") as stream:
        next(stream)
        server.gm.post("/gm/seats", json={"change": "close-lan"})
        assert list(stream) == []
    with pytest.raises(httpx.ConnectError):
        server.client().get(link)
    server.addresses = []
    assert "on no local network" in server.gm.post("/gm/seats", json={"change": "open-lan"}).json()["error"]


def test_only_private_addresses_are_offered_and_a_home_networks_first(monkeypatch):
    own = ["127.0.0.1", "172.17.0.1", "8.8.8.8", "169.254.0.9", "192.168.1.20", ("fe80::1", 0, 1)]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [SimpleNamespace(ips=[ifaddr.IP(ip, 24, "") for ip in own])])
    assert lan_addresses() == ["192.168.1.20", "172.17.0.1"]


def test_a_busy_port_is_named_with_the_mend(server):
    with pytest.raises(Refusal, match=f"Port {server.port} .* another program is using it. Pick another with --port"):
        listen(LOOPBACK, server.port)


def test_a_campaigns_name_never_leaves_the_folder_and_a_bad_backup_leaves_nothing(serving):
    server = serving(None)
    for _ in range(2):
        server.gm.post("/gm/campaigns/new", json={"game": "ettes", "name": "../../a/b"}).raise_for_status()
    refused = server.gm.post("/gm/campaigns/restore?name=../notes.txt", content=b"Not a campaign. " * 99).json()
    assert refused["error"].startswith("notes.txt is not a Rollkeeper campaign")
    assert {path.name for path in server.folder.iterdir()} == {"ab.rollkeeper", "ab 2.rollkeeper", "web.json"}


def test_a_page_from_before_a_switch_cannot_act_on_the_new_campaign(server):
    old = server.site.room.id
    server.gm.post("/gm/campaigns/new", json={"game": "ettes", "sample": True})
    assert server.gm.post("/gm/do", json={"line": "damage Kara 5", "room": old}).status_code == 409


@pytest.mark.skipif(sys.platform == "win32", reason="It sends SIGINT.")
def test_serve_reopens_the_last_campaign_and_stops_at_ctrl_c_with_a_stream_open(tmp_path):
    create_file(tmp_path / "last week.rollkeeper", "cphera")
    for named in (["-c", str(tmp_path / "last week.rollkeeper")], []):
        line = [sys.executable, "-m", "rollkeeper", *named, "serve", "--port", "0", "--no-browser"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(line, env=os.environ | {"ROLLKEEPER_HOME": str(tmp_path / "home")}, **pipes) as process:
            try:
                link = re.search(r"http://127\.0\.0\.1\S+", process.stdout.readline())[0]
                with httpx.Client(follow_redirects=True, trust_env=False) as browser:
                    page = browser.get(link)
                    assert "last week" in page.text
                    with events(browser, f"{page.url}/events") as stream:
                        next(stream)
                        process.send_signal(signal.SIGINT)
                        assert list(stream) == []
                assert (process.wait(10), process.stderr.read()) == (0, "")
            finally:
                process.kill()
