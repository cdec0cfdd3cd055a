"""A Wi-Fi station with the worst habits of both ports."""

import desktop
import world

STA_IF = 0
ROUTER = "192.0.2.1"  # from a range that is kept for documentation
if world.is_rp2():
    STAT_IDLE, STAT_CONNECTING, STAT_GOT_IP = 0, 1, 3
    STAT_NO_AP_FOUND, STAT_WRONG_PASSWORD = -2, -3
else:
    STAT_IDLE, STAT_CONNECTING, STAT_GOT_IP = 1000, 1001, 1010
    STAT_NO_AP_FOUND, STAT_WRONG_PASSWORD = 201, 202


class _Station:
    PM_NONE = 0
    PM_PERFORMANCE = 1

    def __init__(self) -> None:
        self._active = False
        self._power_saving = self.PM_PERFORMANCE
        self._wanted: tuple[str, str] | None = None
        self._asked_us = 0
        self._association = 0
        self._ever_joined = False

    def active(self, on: bool | None = None) -> bool:
        if on and not self._active:
            world.radio_starts += 1
            self._active = True
        elif on is False:
            world.association += 1
            world.radio_wedged = False
            self.__init__()
        return self._active

    def config(self, name: str | None = None, *, pm: int | None = None) -> int:
        if pm is not None:
            self._power_saving = pm
        return self._power_saving

    def _require_radio(self) -> None:
        if not self._active:
            raise OSError("Wifi Not Started")

    def scan(self) -> list[tuple]:
        self._require_radio()
        if self.status() == STAT_CONNECTING:
            raise OSError("Wifi Internal State Error")
        networks = {"Simulated": ""} if world.networks is None else world.networks
        return [
            (name.encode(), bytes(6), 6, -50 - index, 3 if networks[name] else 0, False)
            for index, name in enumerate(networks if world.router_up else ())
        ]

    def connect(self, name: str, password: str = "") -> None:
        self._require_radio()
        if self._wanted:
            raise OSError("Wifi Internal State Error")
        self._wanted = (name, password)
        self._asked_us = desktop.now_us()
        self._association = world.association

    def disconnect(self) -> None:
        self._require_radio()
        self._wanted = None
        world.association += 1

    def status(self, what: str | None = None) -> int:
        if what == "rssi":
            return -50
        if not self._wanted:
            return STAT_IDLE
        if desktop.now_us() - self._asked_us < world.join_ms * 1000:
            return STAT_CONNECTING
        name, password = self._wanted
        known = {name: password} if world.networks is None else world.networks
        if not world.router_up or name not in known or self._association != world.association:
            return STAT_NO_AP_FOUND
        # After one good password, any will do until the radio is powered off.
        if known[name] != password and not self._ever_joined:
            return STAT_WRONG_PASSWORD if world.reports_wrong_password else STAT_CONNECTING
        self._ever_joined = True
        return STAT_GOT_IP

    def isconnected(self) -> bool:
        return self.status() == STAT_GOT_IP

    def ifconfig(self) -> tuple[str, str, str, str]:
        return ("192.0.2.2" if self.isconnected() else "0.0.0.0", "255.255.255.0", ROUTER, ROUTER)


station = _Station()


class WLAN:
    IF_STA = STA_IF

    def __new__(cls, interface: int = STA_IF) -> _Station:
        return station
