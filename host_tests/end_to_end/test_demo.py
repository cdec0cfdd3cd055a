"""`rawtoh-board demo` in a real browser: clicks go in, and pixels and log lines come out."""

import contextlib
import json
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from rawtoh_board.paths import MANIFEST

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, BROWSERS)), None)
pytestmark = [
    pytest.mark.skipif(not CHROMIUM, reason="no Chromium or Chrome on PATH"),
    pytest.mark.xdist_group("demo"),
]
expect.set_options(timeout=30_000)

PROFILE = """
chip = "esp32"
image = "ESP32_GENERIC"
[lights]
pin = 16
count = 8
order = "BRGW"
[sensors.air]
kind = "dht22"
pin = 4
[addons.sign]
pin = 18
sense_pin = 19
"""
SIGN = '''
from machine import Pin


def setup(addon):
    lamp = Pin(addon.settings["pin"], Pin.OUT)
    sense = Pin(addon.settings["sense_pin"], Pin.IN)

    @addon.method
    def copy(note: str) -> None:
        """<i>Copy</i> the input to the lamp."""
        lamp.value(sense.value())
        addon.log(note)
'''


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@contextlib.contextmanager
def demo_page(browser, *options):
    command = [sys.executable, "-m", "rawtoh_board", "demo", "--no-browser", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            [url] = re.findall(r"http://\S+", demo.stdout.readline())
            with browser.new_page(viewport={"width": 1280, "height": 900}) as page:
                problems = []
                page.on("pageerror", problems.append)
                page.on("console", lambda line: line.type == "error" and problems.append(line.text))
                page.goto(url)
                expect(page.locator("#link")).to_have_text("online")
                yield page
                assert problems == []
                assert page.locator("#log .violation").all_inner_texts() == []
        finally:
            demo.terminate()
    assert demo.returncode == 0


@pytest.fixture(scope="module")
def page(browser):
    with demo_page(browser) as page:
        yield page


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def logged(page, text):
    expect(page.locator("#log li", has_text=text).last).to_be_attached()


def shows(page, condition, led=0):
    """Waits until that LED's colour on the screen meets a condition on r, g and b."""
    page.evaluate(f"""async () => {{
        const wall = document.getElementById("wall").getContext("2d");
        for (let tries = 0; ; tries++) {{
            const [r, g, b] = wall.getImageData({led}, 0, 1, 1).data;
            if ({condition}) return;
            if (tries > 1000) throw new Error(`LED {led} is ${{[r, g, b]}}`);
            await new Promise((resolve) => setTimeout(resolve, 30));
        }}
    }}""")


def chat(page, color):
    page.get_by_label("!color").fill(color)
    click(page, "Send")


def submit(page, method, **fields):
    details = page.locator("details", has=page.locator(f'form[aria-label="{method}"]'))
    details.evaluate("details => details.open = true")
    for name, text in fields.items():
        details.locator(f'[name="{name}"]').fill(text)
    details.get_by_role("button", name="Call").click()
    return details.locator("output")


def test_a_colour_from_chat_lights_the_strip_and_a_wrong_one_says_why(page):
    chat(page, " RED ")
    shows(page, "r > 100 && !g && !b", led=59)
    click(page, "banana")
    expect(page.get_by_role("alert")).to_contain_text("banana")
    click(page, "WHITE")
    expect(page.locator("#limiter")).to_be_visible()
    expect(page.locator("#milliamps")).to_have_text(re.compile(r"[45]\d\d of 500 mA"))


def test_an_alert_plays_and_restores(page):
    chat(page, "blue")
    click(page, "Raid")
    expect(page.locator("#alerts .playing")).to_contain_text("raid")
    shows(page, "!b")
    click(page, "Clear")
    shows(page, "b > 100 && !r && !g")
    expect(page.locator("#alerts li")).to_have_count(0)


def test_chat_cannot_repaint_the_on_air_zone(page):
    page.get_by_label("Reserve an on-air zone").check()
    click(page, "on_air red")
    click(page, "rainbow")
    expect(page.locator("#zones div")).to_have_text(["desk rainbow", "on_air solid"])
    chat(page, "lime")
    shows(page, "g > 100 && !r && !b")
    shows(page, "r > 100 && !g && !b", led=59)
    page.get_by_label("Reserve an on-air zone").uncheck()
    expect(page.locator("#zones b")).to_have_text(["main"])


def test_the_desk_raises_events(page):
    page.get_by_label("Button a").click(delay=80)
    logged(page, re.compile(r'button\.released.*"button":"a"'))
    page.get_by_label("Knob knob").press("ArrowUp")
    logged(page, re.compile(r'encoder\.turned.*"delta":1'))
    page.get_by_label("Temperature of room").fill("24.5")
    logged(page, re.compile(r'sensor\.temperature.*"celsius":24\.5'))
    page.get_by_label("room is plugged in").uncheck()
    expect(page.get_by_label("Temperature of room")).to_be_disabled()
    page.get_by_label("room is plugged in").check()


def test_every_method_has_a_form(page):
    methods = [method["name"] for method in json.loads(MANIFEST.read_text())["methods"]]
    expect(page.locator("#methods summary b")).to_have_text(methods)
    answer = submit(page, "lights.set_pixels", colors="off, rgb(0, 255, 0)", start="3")
    expect(answer).to_contain_text('"ok"')
    shows(page, "r === 0 && g > 100 && b === 0", led=4)
    expect(submit(page, "lights.set_brightness", brightness="101")).to_contain_text("-32602")


def test_the_link_can_be_broken_and_mended(page):
    link = page.locator("#link")
    for trouble, state, remedy in (
        ("Disconnect", "disconnected", "Connect now"),
        ("Revoke", "revoked", "Enroll again"),
    ):
        click(page, trouble)
        expect(link).to_have_text(state)
        click(page, remedy)
        expect(link).to_have_text("online")
    page.get_by_label("Wi-Fi").uncheck()
    expect(link).not_to_have_text("online")
    page.get_by_label("Wi-Fi").check()
    expect(link).to_have_text("online")
    click(page, "Reboot")
    expect(link).not_to_have_text("online")
    expect(link).to_have_text("online")


def test_a_users_profile_with_rgbw_and_an_addon(browser, tmp_path):
    (tmp_path / "desk.toml").write_text(PROFILE)
    (tmp_path / "sign.py").write_text(SIGN)
    with demo_page(browser, "--board", str(tmp_path / "desk.toml"), "--cpython") as page:
        page.get_by_label("Humidity of air").fill("70")
        chat(page, "#ff8040")
        shows(page, "r > 250 && Math.abs(g - 128) < 4 && Math.abs(b - 64) < 4", led=7)

        click(page, "sign.sense_pin high")
        markup = "<img src=x onerror=alert(1)>"
        submit(page, "sign.copy", note=markup)
        expect(page.get_by_label("Level of sign.pin")).to_have_text("high")
        logged(page, f"[sign] {markup}")
        expect(page.locator("summary", has_text="<i>Copy</i>")).to_be_visible()
        expect(page.locator("main img")).to_have_count(0)
        logged(page, '"percent":70')
