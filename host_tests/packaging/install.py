"""Installs the package as users do, for the tests beside this file. This step needs the registry.

    python host_tests/packaging/install.py FOLDER
    RAWTOH_INSTALLS=FOLDER pytest host_tests/packaging

The wheel is built from the working tree, and the Git URL gives the last commit.
"""

import subprocess
import sys
import tempfile
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


def pip(*arguments):
    command = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments]
    subprocess.run(command, check=True)


def install(requirement, environment):
    venv.create(environment, clear=True, symlinks=True)
    pip("--python", environment / "bin" / "python", "install", "--no-compile", requirement)


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as wheels:
        pip("wheel", "--no-deps", "--wheel-dir", wheels, CHECKOUT)
        install(next(Path(wheels).glob("*.whl")), folder / "wheel")
    install(f"git+{CHECKOUT.as_uri()}", folder / "git")
