"""Crashes and hangs in a real process, with the simulator's reset and watchdog."""

from support.sim_process import until

QUITS = """
import sys

def setup(addon):
    async def give_up():
        sys.exit("out of ideas")

    if addon.board.reset_cause != "power_on":
        addon.start(give_up())
"""
HANGS = '''
import machine

def setup(addon):
    @addon.method
    def now() -> None:
        """Never returns."""
        machine.WDT(timeout=1000)  # spares the test the usual half minute
        while True:
            pass
'''


def test_crashes_at_boot_end_in_safe_mode_which_tells_the_hub_why(real_sim):
    real_sim.start_with("quits", QUITS).connect()
    real_sim.console("reboot")
    until(lambda: real_sim.count("[boot] safe mode") and real_sim.hub.registrations == 2)
    info = real_sim.call("device.info")
    assert info["safe_mode"] and "give_up" in info["last_crash"]
    assert info["last_crash"].endswith("SystemExit: out of ideas")
    assert real_sim.status["state"] == "online"


def test_a_hung_interpreter_is_reset_and_comes_back_online(real_sim):
    real_sim.start_with("hangs", HANGS).connect()
    real_sim.background.wait(real_sim.hub.notify("hangs.now"))
    until(lambda: real_sim.hub.registrations == 2)
    assert real_sim.call("device.info")["reset_cause"] == "watchdog"
