"""The part of MicroPython's asyncio that needs no I/O, on the virtual clock of `time`."""

import sys
import time

_queue = []  # tasks, the soonest due first
_current = None


class CancelledError(BaseException):
    pass


class TimeoutError(Exception):
    pass


def _wake(task: "Task", delay: int = 0) -> None:
    if task.queue is not None and task in task.queue:
        task.queue.remove(task)
    task.due = time.ticks_add(time.ticks_ms(), delay)
    place = len(_queue)
    while place and time.ticks_diff(_queue[place - 1].due, task.due) > 0:
        place -= 1
    _queue.insert(place, task)
    task.queue = _queue


def _wake_all(waiting: list) -> None:
    while waiting:
        _wake(waiting.pop(0))


def _wait_in(waiting: list) -> object:
    waiting.append(_current)
    _current.queue = waiting
    yield


class Task:
    def __init__(self, coroutine: object) -> None:
        self.coro = coroutine
        self.queue = self.error = self.result = None
        self.waiting = []
        _wake(self)

    def done(self) -> bool:
        return self.coro is None

    def cancel(self) -> None:
        if self is _current:
            raise RuntimeError("can't cancel self")
        if not self.done():
            self.error = CancelledError()
            _wake(self)

    def __iter__(self) -> object:
        if not self.done():
            yield from _wait_in(self.waiting)
        if self.error:
            raise self.error
        return self.result

    def step(self) -> None:
        error, self.error = self.error, None
        try:
            self.coro.throw(error) if error else self.coro.send(None)
            return
        except StopIteration as stop:
            self.result = stop.value
        except CancelledError as cancelled:
            self.error = cancelled
        except Exception as failure:
            self.error = failure
            if not self.waiting:
                sys.print_exception(failure)
        self.coro = None
        _wake_all(self.waiting)


class Event:
    def __init__(self) -> None:
        self.state = False
        self.waiting = []

    def is_set(self) -> bool:
        return self.state

    def set(self) -> None:
        self.state = True
        _wake_all(self.waiting)

    def clear(self) -> None:
        self.state = False

    async def wait(self) -> None:
        if not self.state:
            await _wait_in(self.waiting)


class ThreadSafeFlag(Event):
    async def wait(self) -> None:
        await super().wait()
        self.clear()


class Lock(Event):
    def locked(self) -> bool:
        return self.state

    async def acquire(self) -> None:
        while self.state:
            await _wait_in(self.waiting)
        self.state = True

    def release(self) -> None:
        self.state = False
        _wake_all(self.waiting)

    __aenter__ = acquire

    async def __aexit__(self, *_: object) -> None:
        self.release()


create_task = Task


def current_task() -> Task:
    return _current


def sleep_ms(ms: int) -> object:
    _wake(_current, max(ms, 0))
    yield


def sleep(seconds: float) -> object:
    return sleep_ms(int(seconds * 1000))


async def wait_for_ms(awaitable: object, ms: int) -> object:
    task = awaitable if isinstance(awaitable, Task) else Task(awaitable)
    waiter = _current
    try:
        task.waiting.append(waiter)
        await sleep_ms(0 if task.done() else ms)
        if not task.done():
            raise TimeoutError  # noqa: UP041
        return await task
    finally:
        task.waiting.clear()
        task.cancel()


def run(coroutine: object) -> object:
    global _current
    main = Task(coroutine)
    while not main.done():
        _current = _queue.pop(0)
        _current.queue = None
        time.sleep_ms(time.ticks_diff(_current.due, time.ticks_ms()))
        _current.step()
    if main.error:
        raise main.error
    return main.result
