"""The server in its own process, on loopback, with 40 creatures and 20,000 entries."""

import asyncio
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from bench.figures import Figure, duration, within
from rollkeeper.campaign import read_line, scratch_table

CREATURES, ENTRIES, PLAYERS = 40, 20_000, 6
CHANGES = 100
SLOW_QUESTION = "forecast --method played --fights 100000"


def build(path):
    table = scratch_table("ettes", sample=True, seed=1)
    setup = [
        "add Wren class=bard level=5",
        "add Oak class=monk level=5",
        f"foe Guard standard --count {CREATURES - 11}",
    ]
    play = ["damage Guard 1 1d6", "check Kara melee", "heal Guard 1 6", "next"]
    lines = [*setup, "fight start"]
    for line in lines + [play[at % len(play)] for at in range(ENTRIES - len(lines))]:
        table.submit(read_line(table, line))
    assert (len(table.state().creatures), table.journal.head().id) == (CREATURES, ENTRIES)
    table.journal.copy_to(path)
    return [name for name, creature in table.state().creatures.items() if not creature.foe]


@contextmanager
def serving(path):
    line = [sys.executable, "-m", "rollkeeper", "-c", str(path), "serve", "--port", "0", "--no-browser"]
    environment = os.environ | {"ROLLKEEPER_HOME": str(path.parent)}
    with subprocess.Popen(line, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, *re.search(r"(http://\S+)/gm\?key=(\S+)", process.stdout.readline()).groups()
        finally:
            process.send_signal(signal.SIGINT)


class Screen:
    """An open page's stream. It notes when each change, known by its mark in the log, first arrives."""

    def __init__(self, door, token):
        self.door, self.token = door, token
        self.arrived = {}
        self.live = asyncio.Event()

    async def listen(self, client, port):
        cookie = {"Cookie": f"rollkeeper-{port}-{self.door}={self.token}"}
        async with client.stream("GET", f"/{self.door}/events", headers=cookie, timeout=None) as response:
            async for line in response.raise_for_status().aiter_lines():
                now = time.perf_counter()
                self.live.set()
                for mark in re.findall(r"mark(\d+)", line):
                    self.arrived.setdefault(int(mark), now)


async def play(url, key, screens, first, *, slow=False):
    """Gives, for each change, the time until the last screen had it, or None if any never did."""
    options = {"headers": {"Authorization": f"Bearer {key}"}, "limits": httpx.Limits(max_connections=None)}
    async with httpx.AsyncClient(base_url=url, trust_env=False, timeout=None, **options) as client:
        tasks = [asyncio.create_task(screen.listen(client, client.base_url.port)) for screen in screens]
        await asyncio.wait_for(asyncio.gather(*(screen.live.wait() for screen in screens)), 30)
        question = slow and asyncio.create_task(client.post("/api/line", json={"line": SLOW_QUESTION}))
        sent = {}
        for mark in range(first, first + CHANGES):
            await asyncio.sleep(0.08)
            sent[mark] = time.perf_counter()
            line = f"set Kara,Finn hp={mark % 50 + 1} notes=mark{mark}"
            (await client.post("/api/line", json={"line": line})).raise_for_status()
        await asyncio.sleep(1)
        assert not (question and question.done()), "The slow question ended before the changes did."
        for task in [*tasks, *[question] * slow]:
            task.cancel()
    times = {mark: [screen.arrived.get(mark) for screen in screens] for mark in sent}
    return [None if None in times[mark] else max(times[mark]) - sent[mark] for mark in sent]


def p95(delays):
    return sorted(float("inf") if delay is None else delay for delay in delays)[len(delays) * 95 // 100 - 1]


def first_load(url, invitation):
    """Every byte that a phone with an empty cache receives, from the QR code to a live sheet."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        devtools, received = page.context.new_cdp_session(page), {}

        def count(event, key):
            received[event["requestId"]] = event[key] + received.get(event["requestId"], 0) * (key == "dataLength")

        devtools.send("Network.enable")
        devtools.on("Network.dataReceived", lambda event: count(event, "dataLength"))
        devtools.on("Network.loadingFinished", lambda event: count(event, "encodedDataLength"))
        page.goto(f"{url}/join/{invitation}")
        page.get_by_role("button", name="Kara").click()
        page.wait_for_url("**/play")
        page.wait_for_timeout(1500)
    return sum(received.values())


def run():
    with TemporaryDirectory() as folder:
        party = build(path := Path(folder, "big.rollkeeper"))
        with serving(path) as (process, url, key), httpx.Client(base_url=url, trust_env=False, timeout=60) as gm:
            page = gm.get(f"/gm?key={key}", follow_redirects=True).text
            invitation, shared = (re.search(rf"{start}([\w-]+)", page)[1] for start in ("/join/", r"/screen\?key="))
            if shutil.which("chromium"):
                size = first_load(url, invitation) / 1000
                yield Figure("A phone's first load", f"{size:.0f} kB", "under 150 kB", size < 150)
                gm.post("/gm/seats", json={"change": "free", "character": "Kara"})
            else:
                yield Figure("A phone's first load", "not measured: install chromium", "under 150 kB", False)
            seats = [gm.post("/api/seats", json={"invitation": invitation, "character": name}) for name in party]
            doors = [("gm", key), ("screen", shared), *(("play", seat.json()["token"]) for seat in seats)]
            gm.get("/gm/forecast").raise_for_status()

            def delays(tables, first, **options):
                return asyncio.run(play(url, key, [Screen(*door) for door in doors * tables], first, **options))

            assert len(doors) == PLAYERS + 2
            yield within("A change reaches all of 8 clients, 95th percentile", p95(delays(1, 0)), 0.1)
            yield within("The same while a slow question runs", p95(delays(1, 1000, slow=True)), 0.1)
            many = delays(10, 2000)
            measured = f"{many.count(None)} of {CHANGES} lost (95th percentile {duration(p95(many))})"
            yield Figure("Changes to 80 clients", measured, "none lost", None not in many)
            if sys.platform == "linux":
                peak = (
                    int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) * 1024 / 1e6
                )
                yield Figure(
                    "The server's peak memory, forecast included", f"{peak:.0f} MB", "under 150 MB", peak < 150
                )
