import os
import shutil

import pytest
from web.serving import Server


@pytest.fixture
def serving(tmp_path):
    servers = []

    def start(game="ettes", **options):
        servers.append(Server(tmp_path / str(len(servers)), game, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture
def server(serving):
    return serving()


@pytest.fixture(scope="module")
def chromium():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        message = "The browser tests were left out: they need chromium on the PATH."
        (pytest.fail if os.environ.get("ROLLKEEPER_NEEDS_BROWSER") else pytest.skip)(message)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def people(chromium, serving):
    """Opens screens, and at the end fails on any fault that a script met in them."""
    from web.browsing import People

    crowd = People(chromium)
    yield crowd
    crowd.close()
    assert not crowd.faults
