import asyncio
import hashlib

import pytest

from rawtoh_board.sim.cpython import load_pure
from support.signer_cases import RFC_8032, random_cases


@pytest.mark.parametrize("case", RFC_8032 + random_cases([47, 48, 79, 80, 110, 1000]))
def test_keys_signatures_and_hashes(case):
    seed, key, message, signature = case
    ed25519 = load_pure("rawtoh.crypto.ed25519")
    assert asyncio.run(ed25519.public_key(seed)) == key
    assert asyncio.run(ed25519.sign(seed, key, message)) == signature
    assert load_pure("rawtoh.crypto.sha512").sha512(message) == hashlib.sha512(message).digest()
