import json
import subprocess
from pathlib import Path

import pytest

from rawtoh_board import interpreter
from rawtoh_board.build import bundle
from rawtoh_board.profile import load_profile, resolve
from rawtoh_board.sim import staging

PROBE = Path(__file__).parents[1] / "support" / "torn_flash.py"


@pytest.fixture
def on_littlefs(micropython, tmp_path):
    files = bundle.build({}, interpreter.MARCH, {PROBE.name: PROBE.read_bytes()})
    bundle.write_files(files | staging.simulator_files(interpreter.MARCH), tmp_path)
    settings = load_profile("simulator").settings

    def run(lines, lines_when_full=()):
        arguments = bundle.profile_json(settings).decode(), lines, lines_when_full
        script = f"""
import asyncio, sys
sys.path[:1] = [{str(tmp_path)!r}]
import wires
wires.solder({resolve(settings)!r})
import machine, os, socket, time  # the fakes, where a board has them built in
import torn_flash
asyncio.run(torn_flash.main(*{arguments!r}))
"""
        command = [micropython, "-X", "heapsize=32M", "-c", script]
        done = subprocess.run(command, capture_output=True, text=True)
        printed = (done.stdout + done.stderr).splitlines()
        reports = [json.loads(line[1:]) for line in printed if line.startswith("=")]
        assert len(reports) == len(lines) + len(lines_when_full), "\n".join(printed[-20:])
        return reports, [line for line in printed if line.startswith("error: ")]

    return run


def test_every_torn_write_leaves_the_old_state_or_the_new(on_littlefs, background):
    hub = background.start_hub()
    lines = [
        *("wifi Studio password", hub.enroll_line(), hub.enroll_line(), "wifi Kitchen secret"),
        *("config lights.max_ma 900", "config lights.max_ma 800"),
        'call lights.set_color {"color": "red"}',
        "call lights.set_pixels " + json.dumps({"colors": ["blue"] * 60}),
    ]
    reports, errors = on_littlefs(lines)
    assert not errors
    for report in reports:
        assert report["old"] and report["new"] and not report["other"], report
    print(sum(report["old"] + report["new"] for report in reports), "cuts")


def test_a_full_flash_is_named_and_costs_neither_the_token_nor_the_key(on_littlefs, background):
    hub = background.start_hub()
    changes = [hub.enroll_line(), "wifi Kitchen " + "p" * 63, "config lights.max_ma 900"]
    reports, errors = on_littlefs(["wifi Studio password", hub.enroll_line()], changes)
    assert errors == ["error: the flash is full; delete files that you put there"] * 3
    assert reports[2:] == [{"unchanged": True}] * 3
    assert len(hub.instances) == 1
