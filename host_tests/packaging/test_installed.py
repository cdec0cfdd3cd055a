"""A wheel and a git+file:// install, run outside the checkout. install.py makes them."""

import json
import os
import re
import subprocess
from pathlib import Path
from urllib.request import urlopen

import pytest

from support.serial_desk import BLINKERED, PASSWORD, hub_options, open_desk

INSTALLS = os.environ.get("RAWTOH_INSTALLS")
pytestmark = pytest.mark.skipif(not INSTALLS, reason="see host_tests/packaging/install.py")


@pytest.fixture(params=["wheel", "git"])
def scripts(request, tmp_path, monkeypatch):
    folder = Path(INSTALLS, request.param, "bin").resolve()
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    return folder


def run(*command, input=""):
    done = subprocess.run(command, input=input, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_manifest_and_profiles_are_inside(scripts):
    code = "from rawtoh_board.paths import MANIFEST; print(MANIFEST)"
    manifest = Path(run(scripts / "python", "-c", code).strip())
    assert manifest.is_relative_to(scripts.parent)
    assert "lights.set_color" in [m["name"] for m in json.loads(manifest.read_bytes())["methods"]]
    run(scripts / "rawtoh-board", "profile", "pico2-w", "mine.toml")
    assert "rp2350" in run(scripts / "rawtoh-board", "profile", "mine.toml")


def test_sim(scripts):
    call = 'call lights.set_color {"color": "teal"}\n'
    assert "#008080" in run(scripts / "rawtoh-board", "sim", "--dir", "flash", input=call)


def test_demo(scripts):
    command = [scripts / "rawtoh-board", "demo", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            url = next(found for line in demo.stdout if (found := re.search(r"http\S+", line)))[0]
            with urlopen(url) as page:
                assert b"main.js" in page.read()
        finally:
            demo.terminate()
    assert demo.returncode == 0


def test_flash_and_setup(scripts, tmp_path):
    with open_desk(tmp_path) as desk:
        desk.plug()
        hub = desk.start_hub()
        cli = [scripts / "python", "-c", BLINKERED]
        run(*cli, "flash", "--port", desk.port, "--mirror", "http://127.0.0.1:0")
        options = ["--port", desk.port, "--wifi", "Café 5", *hub_options(hub)]
        run(*cli, "setup", *options, input=f"{PASSWORD}\n{hub.issue_token()}\n")
        assert desk.wait(hub.call("lights.set_color", {"color": "red"}))["color"] == "#ff0000"
