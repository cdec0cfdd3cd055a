import subprocess
from pathlib import Path

import pytest

from rawtoh_board.bench.board import baseline_ed25519
from rawtoh_board.interpreter import installed_micropython
from support.signer_cases import RFC_8032, random_cases

CASES = RFC_8032 + random_cases([47, 48, 79, 80, 110, 300])


def test_on_cpython():
    assert [baseline_ed25519.sign(*case[:3]) for case in CASES] == [case[3] for case in CASES]


def test_on_micropython():
    program = installed_micropython() or pytest.skip("MicroPython is not installed")
    script = f"from baseline_ed25519 import sign\nfor c in {CASES!r}: print(sign(*c[:3]).hex())"
    folder = Path(baseline_ed25519.__file__).parent
    output = subprocess.check_output([program, "-c", script], cwd=folder, text=True)
    assert output.split() == [case[3].hex() for case in CASES]
