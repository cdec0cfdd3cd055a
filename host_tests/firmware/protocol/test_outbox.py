from itertools import islice

from hypothesis import given
from hypothesis import strategies as st

from rawtoh_board.sim.cpython import load_pure

Outbox = load_pure("rawtoh.protocol.outbox").Outbox
delays_ms = load_pure("rawtoh.protocol.backoff").delays_ms

WRAP = 1 << 30


def drain(outbox, now):
    sent = []
    while outbox.due_in_ms(now % WRAP) == 0:
        sent.append(outbox.take(now % WRAP)[:2])
    return sent


@given(st.lists(st.tuples(st.integers(0, 300), st.booleans()), min_size=30, max_size=150))
def test_at_most_ten_go_in_any_window_across_the_wrap_and_none_is_unaccounted(steps):
    now = WRAP - 2000
    outbox, times, total = Outbox(now), [], 0
    for gap, merged in [*steps, *[(1200, None)] * 4]:
        now += gap
        if merged:
            outbox.merge("knob", {"count": 1}, "a", "count")
        elif merged is not None:
            outbox.put("press", {"count": 1})
        for _, payload in drain(outbox, now):
            times.append(now)
            total += payload["count"]
    assert all(later - earlier >= 1200 for earlier, later in zip(times, times[10:], strict=False))
    assert total + outbox.dropped == len(steps)


def test_readings_leave_room_for_a_press_and_its_release():
    outbox = Outbox(0)
    for sensor in range(20):
        outbox.merge("reading", {}, sensor, None)
    assert len(drain(outbox, 0)) == 8
    outbox.put("press", {})
    outbox.put("release", {}, True)
    assert [name for name, _ in drain(outbox, 1)] == ["press", "release"]


def test_a_full_queue_still_takes_what_is_owed():
    outbox = Outbox(0)
    assert sum(outbox.put("press", {}) for _ in range(30)) == 24
    assert outbox.put("release", {}, True)
    assert outbox.dropped == 6


def test_an_event_after_a_week_of_silence_goes_at_once():
    outbox = Outbox(0)
    outbox.put("press", {})
    assert outbox.due_in_ms(7 * 86_400_000) == 0


def test_delays_double_to_64_seconds_with_jitter():
    runs = [list(islice(delays_ms(), 9)) for _ in range(200)]
    for column, seconds in zip(
        zip(*runs, strict=True), [1, 2, 4, 8, 16, 32, 64, 64, 64], strict=True
    ):
        assert min(column) < seconds * 1000 < max(column)
        assert min(column) >= seconds * 500 and max(column) <= seconds * 1250 + 700
        assert max(column) - min(column) > 1000
