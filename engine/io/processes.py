"""Share jobs among processes, in flat memory."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from engine.errors import RoomsmithError

MOST_PROCESSES = 61 if sys.platform == "win32" else 1024  # Windows can wait for no more

Job = TypeVar("Job")
Result = TypeVar("Result")


def in_processes(
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    processes: int,
    *,
    here: Callable[[Job], Result] | None = None,
    ahead: int = 4,
) -> Iterator[Result]:
    """Each job's result, in any order. This process is one of the `processes`, and runs `here` or `work`.

    Each of the others has `ahead` jobs queued. `work` and the jobs must be fit to send to them.
    """
    here, workers = here or work, min(processes, MOST_PROCESSES) - 1
    if workers < 1:
        yield from map(here, jobs)
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), follow_parent)
    queued: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            if len(queued) < ahead * workers:
                queued.append(pool.submit(work, job))
            else:
                yield here(job)
            while queued and queued[0].done():
                yield queued.popleft().result()
        while queued:
            yield queued.popleft().result()
    except BrokenProcessPool as error:
        raise RoomsmithError("A worker process died, perhaps for lack of memory: try --jobs 1.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
