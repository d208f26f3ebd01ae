from itertools import count
from threading import Barrier

import pytest

from rondel.parallel import side_by_side


def test_two_items_are_worked_on_at_once_and_come_back_in_order():
    meeting = Barrier(2, timeout=30)

    def work(item, go_on):
        meeting.wait()
        return -item

    assert list(side_by_side(work, range(4))) == [0, -1, -2, -3]


def test_an_error_stops_the_work_beside_it():
    meeting = Barrier(2, timeout=30)

    def work(item, go_on):
        meeting.wait()
        if not item:
            raise KeyboardInterrupt
        for _ in count():
            go_on()

    with pytest.raises(KeyboardInterrupt):
        list(side_by_side(work, range(2)))
