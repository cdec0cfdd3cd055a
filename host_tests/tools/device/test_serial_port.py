import subprocess
import sys

from rawtoh_board.device import ports
from rawtoh_board.device.repl import Repl
from support.serial_desk import until


def test_the_simulator_names_its_port_and_stops_cleanly(tmp_path):
    options = ["--serial", "--board", "pico-w", "--dir", tmp_path / "flash"]
    in_background = ["sh", "-c", 'trap "" INT; exec "$@"', "sh"]
    command = [*in_background, sys.executable, "-m", "rawtoh_board", "sim", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as sim:
        try:
            with ports.connected(sim.stdout.readline().split()[-1], "flash") as port:
                repl = Repl(port)
                assert repl.interpreter().chip.name == "rp2040"
                repl.write("every byte", bytes(range(256)) * 20)
        finally:
            sim.terminate()
    assert sim.returncode == 0
    assert (tmp_path / "flash/every byte").read_bytes() == bytes(range(256)) * 20


def test_a_watchdog_outlives_a_soft_reset(desk):
    (desk.flash / "main.py").write_text(
        "import machine\nprint('cause', machine.reset_cause() == machine.WDT_RESET)\n"
        "machine.WDT(timeout=2000)"
    )
    desk.plug()
    with ports.connected(desk.port, "flash") as port:
        Repl(port)
        until(lambda: b"cause True" in desk.board.said.partition(b"soft reboot")[2])
