import threading

import pytest

from app.controllers.controller import Controller
from app.controllers.worker import Worker
from app.state.settings import UserSettings
from engine.errors import CancelledError
from tests.app.window.driver import wait_until


@pytest.fixture
def heard():
    return []


@pytest.fixture
def worker(application, heard):
    made = Worker("test", ("urgent", "patient"), heard.append, urgent=("urgent",), preemptible=("patient",))
    yield made
    made.close()


def until_cancelled(started):
    def step(cancelled):
        if started.is_set():
            return "again"
        started.set()
        while not cancelled():
            threading.Event().wait(0.001)
        raise CancelledError

    return step


def test_the_newest_request_wins(worker, heard):
    started = threading.Event()
    worker.submit("urgent", until_cancelled(started), heard.append)
    started.wait()
    for number in range(20):
        worker.submit("urgent", lambda _, number=number: number, heard.append)
    wait_until(lambda: not worker.busy())
    assert heard == [19]


def test_patient_work_gives_way_and_is_done_afterwards(worker, heard):
    started = threading.Event()
    worker.submit("patient", [until_cancelled(started), lambda _: "last"], heard.append)
    started.wait()
    worker.submit("urgent", lambda _: "urgent", heard.append)
    wait_until(lambda: not worker.busy())
    assert heard == ["urgent", "again", "last"]


def test_a_failure_ends_its_job_only(worker, heard):
    worker.submit("urgent", [lambda _: 1 / 0, lambda _: "never"], heard.append)
    worker.submit("patient", lambda _: threading.current_thread().name, heard.append)
    wait_until(lambda: not worker.busy())
    assert [type(heard[0]), *heard[1:]] == [ZeroDivisionError, "test"]


def test_a_fault_that_repeats_itself_is_shown_once(application):
    controller = Controller(UserSettings())
    controller.report(KeyError("while painting"))
    shown = controller.state.notices
    controller.report(KeyError("while painting"))
    controller.close()
    assert len(shown) == 1
    assert controller.state.notices is shown


def test_closing_can_finish_the_writes(worker):
    written = []
    for number in range(5):
        worker.submit("urgent", lambda _, number=number: written.append(number), key=number)
    worker.close(drain=True)
    assert written == [0, 1, 2, 3, 4]
