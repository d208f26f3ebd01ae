from itertools import count
from threading import Barrier, current_thread

import pytest

from rondel.parallel import side_by_side


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")


def test_two_items_are_worked_on_at_once_and_come_back_in_order():
    meeting = Barrier(2, timeout=30)

    def work(item, report):
        meeting.wait()
        return -item

    assert list(side_by_side(work, range(4))) == [0, -1, -2, -3]


def test_an_error_stops_the_work_beside_it():
    meeting = Barrier(2, timeout=30)

    def work(item, report):
        meeting.wait()
        if not item:
            raise KeyboardInterrupt
        for _ in count():
            report(0.5)

    with pytest.raises(KeyboardInterrupt):
        list(side_by_side(work, range(2)))


def test_progress_is_told_in_the_caller_s_thread_and_can_stop_the_work():
    def work(item, report):
        for _ in count():
            report(item)

    def progress(share):
        if share == 0.5:
            raise InterruptedError(current_thread())

    with pytest.raises(InterruptedError) as stop:
        list(side_by_side(work, [0.25, 0.75], progress))
    assert stop.value.args == (current_thread(),)
