"""Times throng::match beside LEMON, SciPy, lap and POT, on the same matrices, on one thread."""

import argparse
import ctypes
import math
import multiprocessing
import re
import statistics
import time

import lap
import numpy
import ot
import scipy.optimize

SETUP_SECONDS = 1.5  # more than any peer needs to take its input


def time_calls(calls, solve, cost_of):
    start = time.perf_counter()
    for _ in range(calls):
        result = solve()
    return (time.perf_counter() - start) / calls, cost_of(result)


def python_contenders(costs, capacity):
    """Each peer's call. Putting the input in the form that a peer needs is not timed."""
    rows, columns = costs.shape

    def seats():
        return costs if capacity == 1 else numpy.repeat(costs, capacity, axis=1)

    def with_scipy(calls):
        matrix = seats()
        return time_calls(calls, lambda: scipy.optimize.linear_sum_assignment(matrix),
                          lambda pairs: matrix[pairs].sum())

    def with_lap(calls):
        matrix = numpy.ascontiguousarray(seats())
        extend = matrix.shape[0] != matrix.shape[1]
        return time_calls(calls, lambda: lap.lapjv(matrix, extend_cost=extend), lambda r: r[0])

    def with_pot(calls):
        matrix = numpy.ascontiguousarray(numpy.where(numpy.isinf(costs), 1e4, costs))
        supply, demand = numpy.ones(rows), numpy.full(columns, float(capacity))
        spare = columns * capacity - rows
        if spare > 0:
            supply, matrix = numpy.append(supply, spare), numpy.pad(matrix, ((0, 1), (0, 0)))
        elif spare < 0:
            demand, matrix = numpy.append(demand, -spare), numpy.pad(matrix, ((0, 0), (0, 1)))
        return time_calls(calls, lambda: ot.emd(supply, demand, matrix, numItermax=2**31 - 1),
                          lambda plan: (plan * matrix).sum())

    return {"SciPy": with_scipy, "lap": with_lap, "POT": with_pot}


def native_contender(function, index, costs):
    function.restype = ctypes.c_double

    def run(calls):
        answer = ctypes.c_double()
        cells = ctypes.c_void_p(costs.ctypes.data)
        return function(index, cells, calls, ctypes.byref(answer)), answer.value

    return run


def measure(run, patience):
    """The best time and the answer, or None if there is neither within `patience` seconds."""

    def child(pipe):
        seconds, answer = run(1)
        pipe.send((seconds, answer))
        calls = math.ceil(0.002 / seconds)
        for _ in range(min(5, int(0.1 / seconds))):
            seconds = min(seconds, run(calls)[0])
        pipe.send((seconds, answer))

    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=child, args=(theirs,))
    process.start()
    result = ours.poll(patience) and ours.recv() and ours.recv()
    process.kill()
    process.join()
    return result or None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="the path of libmatching_contenders.so")
    parser.add_argument("--filter", default="", help="a regular expression for the cases")
    parser.add_argument("--patience", type=float, default=60, help="seconds to wait for a peer")
    options = parser.parse_args()
    library = ctypes.CDLL(options.library)

    print("| case (ms) | throng | POT | LEMON | SciPy | lap | fastest peer / throng |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    ratios = []
    for number in range(library.problem_count()):
        index = ctypes.c_size_t(number)
        title, shape = ctypes.create_string_buffer(200), (ctypes.c_int * 4)()
        library.describe(index, title, ctypes.c_size_t(len(title)), shape)
        name = title.value.decode().removeprefix("matching/dense ")
        if not re.search(options.filter, name):
            continue
        rows, columns, capacity, row_major = shape
        costs = numpy.empty((rows, columns), order="C" if row_major else "F")
        library.write_cells(index, ctypes.c_void_p(costs.ctypes.data))

        ours, optimum = measure(native_contender(library.time_throng, index, costs), None)
        peers = python_contenders(costs, capacity)
        peers["LEMON"] = native_contender(library.time_lemon, index, costs)
        fastest, cells = math.inf, []
        for peer in ("POT", "LEMON", "SciPy", "lap"):
            # A peer that is far behind another cannot change the ratio.
            result = measure(peers[peer], min(options.patience, SETUP_SECONDS + 1.2 * fastest))
            if result and not math.isclose(result[1], optimum, rel_tol=1e-5):
                raise SystemExit(f"{name}: {peer} finds {result[1]}, throng {optimum}")
            fastest = min(fastest, result[0] if result else math.inf)
            cells.append(f"{1e3 * result[0]:.4g}" if result else "slower")
        ratios.append(fastest / ours)
        print(f"| {name} | {1e3 * ours:.3g} | {' | '.join(cells)} | {ratios[-1]:.1f} |", flush=True)
    print(f"\ngeometric mean {statistics.geometric_mean(ratios):.1f}, least {min(ratios):.1f}")


if __name__ == "__main__":
    main()
