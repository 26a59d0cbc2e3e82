import threading

import joblib
import pytest
from numpy.testing import assert_array_equal
from threadpoolctl import threadpool_info, threadpool_limits

import twins
from rankwise.reducers import AutoPrototypes, InputError, OneNN, neighbours, threads
from support import tied_problem


@pytest.fixture
def three_threads(monkeypatch):
    monkeypatch.setattr(threads, "_WORK_PER_THREAD", 1)
    monkeypatch.setattr(threads, "_machine", lambda own=threads._machine: (3, own()[1]))
    with threadpool_limits(3, user_api="openmp"):
        yield


@pytest.mark.parametrize(("count", "rows"), [(5, 2), (40, 131), (1100, 2001)])
def test_a_search_that_is_shared_out_matches_its_twin(three_threads, count, rows):
    points, X = tied_problem(0, count, 3)[0], tied_problem(1, rows, 3)[0]
    assert_array_equal(neighbours.nearest(points, X), twins.nearest(points, X))


def test_a_bad_value_is_found_in_any_share(three_threads):
    for row in range(4):
        with pytest.raises(InputError, match=f"row {row}"):
            OneNN().fit([[float("nan" if i == row else i)] for i in range(4)], [0, 1, 0, 1])


def test_auto_prototypes_gives_one_result_on_any_number(three_threads):
    X, y = tied_problem(0, 300, 3)
    shared = AutoPrototypes(random_state=0).fit(X, y)
    with threadpool_limits(1):
        alone = AutoPrototypes(random_state=0).fit(X, y)
    assert_array_equal(shared.prototypes_, alone.prototypes_)


def test_the_limit_is_that_of_openmp(three_threads):
    def workers():
        return set(threads.in_slices(lambda _: threading.current_thread(), 9, 1))

    assert threading.current_thread() not in workers()
    with threadpool_limits(1):
        assert workers() == {threading.current_thread()}


def test_joblibs_workers_do_not_crowd_the_cores():
    jobs = [joblib.delayed(threads.threads_for)(1e12)]
    with joblib.parallel_config("loky", inner_max_num_threads=1):
        assert joblib.Parallel(2)(jobs) == [1]


def test_fits_that_overlap_keep_one_blas_thread_and_then_give_the_others_back():
    def limits():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, user_api="blas"):
        before = limits()
        first, second = threads.one_blas_thread(), threads.one_blas_thread()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert limits() <= {1}
        assert limits() == before
