import pytest
from hypothesis import settings

from rawtoh_board import interpreter
from rawtoh_board.sim import staging
from support.rig import Rig
from support.sim_process import Background, Sim

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--full-soak", action="store_true", help="1,000,000 calls, 1,000 connections")


@pytest.fixture(scope="session")
def staged_source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("firmware")
    staging.stage(folder, {}, None)
    return folder


@pytest.fixture
def rig(tmp_path, staged_source):
    rig = Rig(tmp_path, staged_source)
    yield rig
    rig.close()


@pytest.fixture(scope="session")
def micropython():
    """The path of real MicroPython. Tests never download it; `make test` does."""
    if not interpreter.AVAILABLE:
        pytest.skip("MicroPython has no build with viper for this kind of computer")
    path = interpreter.installed_micropython()
    assert path, "MicroPython is not installed: run `make test`"
    return path


@pytest.fixture
def background():
    background = Background()
    yield background
    background.close()


@pytest.fixture(params=["MicroPython", "CPython"])
def unstarted_sim(request, tmp_path, background):
    if request.param == "MicroPython":
        request.getfixturevalue("micropython")
    sim = Sim(tmp_path / "flash", request.param, background)
    yield sim
    sim.stop()


@pytest.fixture
def sim(unstarted_sim):
    return unstarted_sim.start()


@pytest.fixture
def real_sim(micropython, tmp_path, background):
    """On MicroPython alone, and not yet started."""
    sim = Sim(tmp_path / "flash", "MicroPython", background)
    yield sim
    sim.stop()
