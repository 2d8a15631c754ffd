"""The order in which visitors' runs compute, on a clock that the test moves."""

from contextlib import ExitStack

import numpy as np
import pytest

from ui.turns import Turns


class Room(ExitStack):
    def __init__(self):
        super().__init__()
        self.now = 0.2
        self.turns = Turns(lambda: self.now)

    def arrive(self):
        self.now += 0.001
        return self.enter_context(self.turns.joined())

    def work(self, runs, seconds):
        """Every run asks each 10 ms. Returns the seconds that each was let work."""
        worked = [0.0] * len(runs)
        for _ in range(round(seconds / 0.01)):
            for place, run in enumerate(runs):
                worked[place] += 0.01 * self.turns.may_work(run)
            self.now += 0.01
        return worked


@pytest.fixture
def room():
    with Room() as room:
        yield room


def test_pages_are_drawn_one_after_another(room):
    with room.turns.joined() as first:
        second, third = room.arrive(), room.arrive()
        assert room.work([first, second, third], 0.1) == pytest.approx([0.1, 0, 0])
        assert not second.called.is_set()
    assert (second.called.is_set(), third.called.is_set()) == (True, False)
    assert room.work([second, third], 0.1) == pytest.approx([0.1, 0])


def test_a_new_page_passes_a_whole_class_that_is_uploading(room):
    uploads = [room.arrive() for _ in range(30)]
    room.work(uploads, 2)
    *others, own = room.work([*uploads, room.arrive()], 0.5)
    assert own == pytest.approx(0.5)
    assert sum(others) < 0.2


def test_long_runs_share_a_quarter_of_the_time_among_any_number_of_pages(room):
    heavy, worked = [room.arrive(), room.arrive()], np.zeros(3)
    room.work(heavy, 20)
    for _ in range(60):
        with room.turns.joined() as page:
            worked += room.work([*heavy, page], 0.1)
    assert worked == pytest.approx([0.75, 0.75, 6], abs=0.06)


def test_a_waiting_run_is_woken_for_its_share(room):
    heavy = room.arrive()
    room.work([heavy], 2)
    page = room.arrive()
    assert not room.turns.may_work(heavy)
    room.work([page], 0.6)
    assert heavy.called.is_set()


def test_a_run_that_is_stuck_in_one_call_loses_its_turn(room):
    assert room.turns.may_work(room.arrive())
    assert room.work([room.arrive()], 0.3)[0] == pytest.approx(0.15, abs=0.02)


def test_spare_work_waits_for_everyone_else(room):
    spare = room.arrive()
    spare.is_spare = True
    with room.turns.joined() as page:
        assert room.work([spare, page], 3) == pytest.approx([0, 3])
    assert room.turns.may_work(spare)
