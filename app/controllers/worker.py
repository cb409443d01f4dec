"""A background thread whose jobs run in lanes. In each lane the newest request wins."""

import threading
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from app.state.draft import Cancelled
from engine.errors import CancelledError

Step = Callable[[Cancelled], Any]
Slot = tuple[str, Hashable]


@dataclass(eq=False)
class _Job:
    slot: Slot
    steps: deque[Step]
    each: Callable[[Any], object] | None
    finished: Callable[[], object] | None
    failed: Callable[[Exception], object]
    dropped: bool = False


class Worker(QObject):
    """Runs one step at a time, always from the first of `lanes` that has work.

    Callbacks run on the GUI thread, and never for a job that was replaced or cancelled.
    A step in a `preemptible` lane is interrupted for work in an `urgent` one, and run again later.
    """

    busy_changed = Signal()
    _posted = Signal(object, object)

    def __init__(
        self,
        name: str,
        lanes: Sequence[str],
        failed: Callable[[Exception], object],
        *,
        urgent: Sequence[str] = (),
        preemptible: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self._lanes, self._urgent, self._preemptible, self._failed = lanes, urgent, preemptible, failed
        self._waiting: dict[Slot, _Job] = {}  # shared with the thread
        self._live: dict[Slot, _Job] = {}  # until their last callback; GUI thread only
        self._changed = threading.Condition()
        self._closing = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._serve, name=name, daemon=True)
        self._thread.start()

    def submit(
        self,
        lane: str,
        steps: Step | Iterable[Step],
        each: Callable[[Any], object] | None = None,
        *,
        key: Hashable = None,
        finished: Callable[[], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """Replace the job of this lane and `key`. `each` gets every step's result; a failure ends the job."""
        if self._closing:
            return
        self.cancel(lane, key)
        queue = deque([steps] if callable(steps) else steps)
        job = self._live[lane, key] = _Job((lane, key), queue, each, finished, failed or self._failed)
        with self._changed:
            self._waiting[job.slot] = job
            self._changed.notify()
        self.busy_changed.emit()

    def cancel(self, lane: str, key: Hashable = None) -> None:
        if job := self._live.pop((lane, key), None):
            job.dropped = True
            self._retire(job)
            self.busy_changed.emit()

    def cancel_all(self) -> None:
        for slot in list(self._live):
            self.cancel(*slot)

    def busy(self, lane: str | None = None) -> bool:
        return any(lane in (None, slot[0]) for slot in self._live)

    def close(self, *, drain: bool = False) -> None:
        """End the thread, with no more callbacks. With `drain`, waiting jobs are run first."""
        with self._changed:
            self._closing = True
            if not drain:
                for job in self._live.values():
                    job.dropped = True
                self._waiting.clear()
            self._changed.notify()
        self._thread.join()
        self._live.clear()

    def _retire(self, job: _Job) -> None:
        with self._changed:
            if self._waiting.get(job.slot) is job:
                del self._waiting[job.slot]

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closing)
                if not self._waiting:
                    return
                job = min(self._waiting.values(), key=lambda job: self._lanes.index(job.slot[0]))
            self._advance(job)
            del job  # or an idle thread would keep its last result alive

    def _advance(self, job: _Job) -> None:
        try:
            if job.steps:
                result = job.steps[0](partial(self._interrupted, job))
                job.steps.popleft()
                if job.each:
                    self._posted.emit(job, partial(job.each, result))
            ending = None if job.steps else partial(self._end, job, job.finished)
        except CancelledError:
            return
        except Exception as error:
            ending = partial(self._end, job, partial(job.failed, error))
        if ending:
            self._retire(job)
            self._posted.emit(job, ending)

    def _interrupted(self, job: _Job) -> bool:
        if job.dropped or job.slot[0] not in self._preemptible:
            return job.dropped
        with self._changed:
            return any(lane in self._urgent for lane, _ in self._waiting)

    def _deliver(self, job: _Job, callback: Callable[[], object]) -> None:
        if not job.dropped and not self._closing:
            callback()

    def _end(self, job: _Job, callback: Callable[[], object] | None) -> None:
        del self._live[job.slot]
        try:
            if callback:
                callback()
        finally:
            self.busy_changed.emit()
