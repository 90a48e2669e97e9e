"""Calls into the library: their progress, their notes and their end."""

import atexit
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

from . import _native
from ._messages import InputError, tell, translated_errors
from ._options import Options, described, encoded

Progress: TypeAlias = bool | Callable[[str, int, int], object] | None
"""Whether to show a bar, or a function of the step, how much is done, and of how much.

None shows a bar on a terminal and in a notebook, once a call has taken a second.
"""


class _Calls:
    """Those under way. The interpreter must not exit from under a daemon thread's."""

    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.count = 0
        self.exiting: threading.Thread | None = None

    def check(self) -> None:
        if self.exiting not in (None, threading.current_thread()):
            raise SystemExit

    @contextmanager
    def one_more(self) -> Iterator[None]:
        with self.changed:
            self.check()
            self.count += 1
        try:
            yield
        finally:
            with self.changed:
                self.count -= 1
                self.changed.notify_all()

    def end_all(self) -> None:
        with self.changed:
            self.exiting = threading.current_thread()
            self.changed.wait_for(lambda: self.count <= 0)


_calls = _Calls()


def _after_fork() -> None:
    global _calls
    _calls = _Calls()
    _native.forget_workers()


atexit.register(lambda: _calls.end_all())
os.register_at_fork(after_in_child=_after_fork)


class _Bar:
    def __init__(self, delay_s: float) -> None:
        self._due = time.monotonic() + delay_s
        self._step: tuple[str, int] | None = None
        self._bar: Any = None

    def __call__(self, step: str, done: int, total: int) -> None:
        if time.monotonic() < self._due:
            return
        if self._step != (step, total) or done < self._bar.n:
            from tqdm.auto import tqdm

            self.close()
            self._bar = tqdm(desc=step, total=total, initial=done, unit="", leave=False)
            self._step = (step, total)
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class _Listener:
    def __init__(self, progress: Progress) -> None:
        self.bar = _Bar(delay_s=0 if progress else 1)
        self.check = _calls.check
        self.progress: Callable[[str, int, int], object] = lambda step, done, total: None
        if callable(progress):
            self.progress = progress
        elif progress not in (None, False, True):
            raise InputError(
                f"progress: allowed: True, False or a function; this is {described(progress)}"
            )
        elif progress or (progress is None and _is_watched()):
            self.progress = self.bar

    def note(self, text: str) -> None:
        tell([text])


@contextmanager
def calling(
    options: Options | None = None, progress: Progress = None, operands: Sequence[str] = ()
) -> Iterator[_native.Call]:
    """The first argument of one function of the library."""
    listener = _Listener(progress)
    try:
        with _calls.one_more(), translated_errors():
            yield _native.Call([encoded(word) for word in operands], options or {}, listener)
    finally:
        listener.bar.close()
