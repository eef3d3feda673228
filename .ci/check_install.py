"""Install Rollkeeper outside the checkout, from a wheel and from a git URL, and use it as a new user would."""

import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.request
import venv
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.parse import urljoin

ROOT = Path(__file__).resolve().parent.parent


def check(folder, requirement):
    venv.create(folder / "env", with_pip=True)
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    options = {"cwd": folder, "env": {**os.environ, "ROLLKEEPER_HOME": str(folder / "home")}, "text": True}
    subprocess.run([scripts / "python", "-m", "pip", "install", "--quiet", requirement], check=True)
    typed = "from importlib.resources import files; assert files('rollkeeper').joinpath('py.typed').is_file()"
    subprocess.run([scripts / "python", "-c", typed], check=True, **options)

    def rollkeeper(*words):
        return subprocess.run([scripts / "rollkeeper", *words], check=True, stdout=subprocess.PIPE, **options).stdout

    assert re.search(r"\d+\.\d+", rollkeeper("--version"))
    for game in ("ettes", "cphera"):
        rollkeeper("new", game, "--game", game, "--sample")
        assert "Tobin" in rollkeeper("-c", game, "show")
        rollkeeper("-c", game, "export", f"{game}.xlsx")
        assert 0 <= json.loads(rollkeeper("-c", game, "--json", "forecast", "--fights", "100"))["result"]["win"] <= 1
    serve = [scripts / "rollkeeper", "-c", "ettes", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, **options) as server:
        try:
            link = next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
            handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(CookieJar())
            browser = urllib.request.build_opener(*handlers)
            page = browser.open(link, timeout=20).read().decode()
            assets = re.findall(r'(?:src|href)="(/static/[^"]+)"', page)
            assert assets
            assert all(browser.open(urljoin(link, asset), timeout=20).read() for asset in assets)
        finally:
            server.terminate()
    print(f"Installed and ran from {requirement}")


with tempfile.TemporaryDirectory() as scratch:
    subprocess.run([sys.executable, "-m", "build", "--outdir", scratch, ROOT], check=True, stdout=subprocess.DEVNULL)
    [wheel] = Path(scratch).glob("*.whl")
    check(Path(scratch, "from-wheel"), str(wheel))
    check(Path(scratch, "from-git"), f"git+{ROOT.as_uri()}")
