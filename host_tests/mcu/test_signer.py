import harness
import pytest

from rawtoh_board.paths import FIRMWARE
from support.signer_cases import SIGN_SCRIPT, SUITES, random_cases, script_input, script_output

CASES = random_cases([110, 110])


@pytest.fixture(scope="module")
def crypto():
    return harness.compiled("rawtoh/crypto/*.py")


def signing_spans(files, cases):
    """One span a signature, with the known-answer test out of the way."""
    printed, spans = harness.measure(
        f"""
import asyncio, mcu
from rawtoh.crypto import ed25519
ed25519._tested = True

async def main():
    for seed, key, message, _ in {cases!r}:
        mcu.start()
        signature = await ed25519.sign(seed, key, message)
        mcu.stop()
        print(signature.hex())

asyncio.run(main())
""",
        files,
    )
    assert printed.split() == [case[3].hex() for case in cases]
    return spans


@pytest.fixture(scope="module")
def spans(crypto):
    return signing_spans(crypto, CASES + SUITES["extreme_bytes"]())


@pytest.mark.parametrize("suite", SUITES)
def test_keys_and_signatures(crypto, suite):
    cases = SUITES[suite]()
    printed = harness.run(SIGN_SCRIPT, crypto | {"cases.txt": script_input(cases)})
    assert printed.splitlines() == script_output(cases)


def test_the_pico_2_ws_code_signs_too(crypto):
    files = harness.compiled("rawtoh/crypto/*.py", march="armv7emsp")
    # qemu's processor has Thumb-2, but the port would refuse these files with their own header.
    as_armv6m = {name: crypto[name][:4] + code[4:] for name, code in files.items()}
    cases = random_cases(range(0, 300, 10))
    printed = harness.run(SIGN_SCRIPT, as_armv6m | {"cases.txt": script_input(cases)})
    assert printed.splitlines() == script_output(cases)


def test_a_signature_takes_at_most_20_million_instructions(spans):
    assert 1_000_000 < max(span.instructions for span in spans) <= 20_000_000


def test_viper_code_runs_the_same_instructions_for_every_key(spans):
    first, *others = (span.viper_trace for span in spans)
    assert len(first) > 100_000
    assert [trace == first for trace in others] == [True] * 3


def test_a_branch_on_a_secret_would_show(crypto):
    source = (FIRMWARE / "rawtoh/crypto/curve.py").read_text()
    leaky = source.replace("negate = (teeth >> 3) - 1", "negate = 0 - int(teeth < 8)")
    files = {name: code for name, code in crypto.items() if not name.endswith("curve.mpy")}
    first, second = signing_spans(files | {"rawtoh/crypto/curve.py": leaky}, CASES)
    assert first.viper_trace != second.viper_trace


def test_other_tasks_run_while_a_long_message_is_signed(crypto):
    _, spans = harness.measure(
        """
import asyncio, mcu
from rawtoh.crypto import ed25519

async def main():
    signing = asyncio.create_task(ed25519.sign(bytes(32), bytes(32), bytes(1000)))
    while not signing.done():
        mcu.start()
        await asyncio.sleep_ms(0)
        mcu.stop()

asyncio.run(main())
""",
        crypto,
    )
    assert sum(span.instructions for span in spans) > 10_000_000
    assert max(span.instructions for span in spans) < 625_000  # 5 ms of cycles at 125 MHz


def test_heap(crypto):
    script = """
import asyncio, gc
gc.collect()
before = gc.mem_alloc()
from rawtoh.crypto import ed25519
gc.collect()
resident = gc.mem_alloc() - before
asyncio.run(ed25519.public_key(bytes(32)))
gc.collect()
before = gc.mem_alloc()
gc.disable()
asyncio.run(ed25519.sign(bytes(32), bytes(32), bytes(110)))
print(resident, gc.mem_alloc() - before)
"""
    resident, allocated = map(int, harness.run(script, crypto).split())
    assert resident <= 17 * 1024
    assert allocated <= 10 * 1024
