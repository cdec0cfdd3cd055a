"""`rawtoh-board sim` as a process: its console, its wires and its options."""

import socket
import subprocess
import sys

import pytest

from support.serial_desk import Terminal
from support.sim_process import until


def piped(folder, keys, *options):
    command = [sys.executable, "-m", "rawtoh_board", "sim", "--dir", folder, *options]
    return subprocess.run(command, input=keys, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("options", [(), ("--cpython",)])
def test_piped_commands_run_and_the_end_of_input_ends_it(micropython, tmp_path, options):
    done = piped(tmp_path, "config lights.count 7\nreboot\nconfig lights.count\n", *options)
    assert done.returncode == 0 and done.stdout.count("[boot]") == 2
    assert done.stdout.splitlines()[-1] == "ok 7"
    assert (tmp_path / "settings.json").stat().st_mode & 0o077 == 0


def test_on_a_terminal_keys_echo_once_and_repl_gives_python(micropython, tmp_path):
    with Terminal("sim", "--dir", str(tmp_path)) as terminal:
        terminal.expect("type help").type("timx\x7fe\r")
        terminal.expect("ok ").type("repl\r")
        terminal.expect(">>> ").type("6 * 7\r")
        terminal.expect("42")
    assert terminal.screen.count(b"timx") == 1


@pytest.mark.parametrize("heap", ["lots", "1", "9999M"])
def test_a_heap_that_makes_no_sense_is_refused(tmp_path, heap):
    done = piped(tmp_path, "", "--heap", heap)
    assert done.returncode == 1 and "--heap takes a size" in done.stderr


def test_a_port_that_is_taken_is_named(micropython, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = piped(tmp_path, "", "--wires", str(taken.getsockname()[1]))
    assert done.returncode == 1 and "is taken" in done.stderr


def test_wires_report_mistakes_and_stay_as_they_were_over_a_reboot(sim):
    for mistake in {"button": "z", "down": True}, {"encoder": "knob"}, {"lamp": 1}, [1]:
        sim.wire(mistake)
    until(lambda: sum("error" in out for out in sim.wires_out) == 4)
    sim.wire({"button": "b", "down": True})
    until(lambda: sim.console("call inputs.get_state")["buttons"][1]["pressed"])
    sim.console("reboot")
    until(lambda: sim.count("[boot]") == 2)
    buttons = sim.console("call inputs.get_state")["buttons"]
    assert [button["pressed"] for button in buttons] == [False, True]


def test_the_wifi_wire_takes_the_link_down_and_lets_it_return(sim):
    sim.connect()
    sim.wire({"wifi": False})
    until(lambda: sim.status["state"] == "offline")
    sim.wire({"wifi": True})
    until(lambda: sim.hub.registrations == 2)
