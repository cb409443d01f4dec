"""A short run; `python -m benchmarks.window_soak` makes 2,000 actions and watches memory."""

from app.state import memory
from tests.app.window.monkey import Monkey, check_screen


def test_random_actions_leave_nothing_stale_and_lose_no_work(user, tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "VOLUME_BYTES", 300_000)  # so that undo meets steps that lost their volumes
    monkey = Monkey(user, 0, tmp_path)
    for _ in range(80):
        monkey.act()
    user.settle()
    check_screen(user)
    assert monkey.while_busy > 5
    assert monkey.reworked > 1
