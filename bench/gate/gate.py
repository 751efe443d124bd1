#!/usr/bin/env python3
"""Fails if Google Benchmark programs became slower by more than the measured noise.

Old and new take turns on each case, so that both meet the same machine. Exits with 0 if no case is
slower, 1 if one is slower or broken, and 2 if it could not compare.
"""

import argparse
import functools
import itertools
import json
import math
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

FALSE_ALARMS = 0.01  # the chance that a whole run fails although nothing is slower
MISSES = 0.01  # the chance, at each look, of clearing a case that is slower by twice the tolerance
FIRST_LOOK = 8
ROUNDS_BETWEEN_LOOKS = 4
SECONDS_IN = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1}


class Failure(Exception):
    pass


@functools.cache
def rank_sum_chances(count):
    """P(W <= w) for each w, where W is Wilcoxon's signed-rank sum of `count` values."""
    ways = [1]
    for rank in range(1, count + 1):
        ways = [a + b for a, b in zip(ways + [0] * rank, [0] * rank + ways)]
    return [total / 2**count for total in itertools.accumulate(ways)]


def pair_means(values):
    return sorted((a + b) / 2 for a, b in itertools.combinations_with_replacement(values, 2))


def bounds(values, risk):
    """The values' center is below the first, or above the second, with a chance of `risk` each.
    This is Hodges and Lehmann's interval: it assumes no distribution, and outliers barely move it."""
    means = pair_means(values)
    rank = sum(chance <= risk for chance in rank_sum_chances(len(values)))
    return (means[rank - 1], means[-rank]) if rank > 0 else (-math.inf, math.inf)


@dataclass
class Case:
    name: str
    programs: dict  # by side, "old" or "new"
    seconds: dict = field(default_factory=lambda: {"old": [], "new": []})
    verdict: str = ""

    def changes(self):
        return [math.log(new / old) for old, new in zip(self.seconds["old"], self.seconds["new"])]

    def judge(self, tolerance, risk):
        if bounds(self.changes(), risk)[0] > math.log1p(tolerance):
            self.verdict = "SLOWER"
        elif (highest := bounds(self.changes(), MISSES)[1]) < math.log1p(2 * tolerance):
            self.verdict = "faster" if highest < -math.log1p(tolerance) else "ok"

    def summary(self):
        summary = {"name": self.name, "verdict": self.verdict, "seconds": self.seconds}
        if len(changes := self.changes()) >= FIRST_LOOK:
            low, high = bounds(changes, 0.025)
            summary |= {"change": math.expm1(statistics.median(pair_means(changes))),
                        "low": math.expm1(low), "high": math.expm1(high)}
        return summary


def run(command, **options):
    try:
        return subprocess.run(command, check=True, capture_output=True, text=True, errors="replace",
                              **options).stdout
    except subprocess.CalledProcessError as error:
        said = (error.stdout + error.stderr)[-2000:].strip()
        name = command if isinstance(command, str) else command[0]
        raise Failure(f"{name} ended with code {error.returncode}: {said}") from error
    except OSError as error:
        raise Failure(error) from error


def time_once(program, name, min_time):
    """The best of three short timings in a fresh process, in seconds of wall time an iteration."""
    exactly = "^" + re.sub(r"[.^$*+?()[{|\\]", r"\\\g<0>", name) + "$"
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "times.json")
        run([program, f"--benchmark_filter={exactly}", f"--benchmark_min_time={min_time}",
             "--benchmark_repetitions=3", f"--benchmark_out={out}", "--benchmark_out_format=json"])
        try:
            rows = json.loads(out.read_bytes())["benchmarks"]
        except (OSError, ValueError) as error:
            raise Failure(f"{program} wrote no Google Benchmark JSON for it") from error
    for row in rows:
        if row.get("error_occurred") or row.get("skipped"):
            raise Failure(row.get("error_message") or row.get("skip_message"))
    times = [row["real_time"] * SECONDS_IN[row["time_unit"]]
             for row in rows if row.get("aggregate_name", "median") == "median"]
    if not times or min(times) <= 0:
        raise Failure("it reports no time")
    return min(times)


def list_cases(path, filters):
    """The matching cases of a program, or of the programs in a folder, each with its program."""
    programs = sorted(path.iterdir()) if path.is_dir() else [path]
    if path.is_dir():
        programs = [file for file in programs if file.is_file() and os.access(file, os.X_OK)]
    cases = {}
    for program in map(Path.resolve, programs):
        for name in run([program, "--benchmark_list_tests"]).splitlines():
            if all(wanted.search(name) for wanted in filters):
                cases[program.name if path.is_dir() else "", name] = program
    return cases


def play_round(case, min_time):
    times = {}
    for side in random.sample(["old", "new"], 2):
        try:
            times[side] = time_once(case.programs[side], case.name, min_time)
        except Failure as failure:
            print(f"{case.name}, {side}: {failure}", file=sys.stderr)
    if len(times) < 2:
        case.verdict = "BROKEN" if "old" in times else "not timed"
        return
    for side, seconds in times.items():
        case.seconds[side].append(seconds)


def compare(old, new, options):
    """Times each case in rounds, until it is shown to be slower or not, or the rounds run out."""
    olds, news = list_cases(old, options.filter), list_cases(new, options.filter)
    cases = [Case(key[1], {"old": olds.get(key), "new": news.get(key)},
                  verdict="added" if key not in olds else "removed" if key not in news else "")
             for key in olds | news]
    common = len(olds.keys() & news.keys())
    if common == 0:
        raise Failure(f"{old} and {new} have no matching case in common")
    looks = {*range(FIRST_LOOK, options.rounds, ROUNDS_BETWEEN_LOOKS), options.rounds}
    risk = FALSE_ALARMS / (common * len(looks))
    if 0.5**options.rounds > risk:
        raise Failure(f"{options.rounds} rounds could never show a slowdown: raise --rounds")
    for played in range(1, options.rounds + 1):
        undecided = [case for case in cases if not case.verdict]
        for count, case in enumerate(undecided):
            if sys.stderr.isatty():
                print(f"round {played}: {count}/{len(undecided)}\033[K", end="\r", file=sys.stderr)
            play_round(case, options.min_time)
            if played in looks and not case.verdict:
                case.judge(options.tolerance / 100, risk)
    for case in cases:
        case.verdict = case.verdict or "too noisy"
    return cases


def build_revision(revision, options):
    """Builds a commit in a clone of its own, or the working tree in place. Returns its programs."""
    top = Path(run(["git", "rev-parse", "--show-toplevel"]).strip())
    tree = top
    if revision is not None:
        commit = run(["git", "rev-parse", "--verify", "--end-of-options", revision + "^{commit}"]).strip()
        tree = top / options.clones / commit[:12]
        if not tree.exists():
            run(["git", "clone", "--quiet", "--shared", "--no-checkout", top, tree])
        run(["git", "checkout", "--quiet", "--force", "--detach", commit], cwd=tree)
        run(["git", "submodule", "update", "--init", "--recursive"], cwd=tree)
    print(f"building {revision or 'the working tree'} in {tree}", file=sys.stderr)
    run(options.build, shell=True, cwd=tree)
    return tree / options.programs


def print_table(summaries):
    width = max(len(row["name"]) for row in summaries)
    print(f"{'case':{width}}  {'old ms':>10}  {'new ms':>10}  {'change':>7}  {'95% interval':>18}  rounds")
    for row in summaries:
        figures = ""
        if "change" in row:
            old, new = (1e3 * statistics.median(row["seconds"][side]) for side in ("old", "new"))
            figures = (f"{old:10.4g}  {new:10.4g}  {row['change']:+7.1%}  {row['low']:+7.1%} to "
                       f"{row['high']:+7.1%}  {len(row['seconds']['new']):6}")
        print(f"{row['name']:{width}}  {figures:59}  {row['verdict']}")


def number_from(kind, low, high):
    def number(text):
        if not low <= kind(text) <= high:
            raise argparse.ArgumentTypeError(f"{text} is not from {low} to {high}")
        return kind(text)
    return number


def pattern(text):
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"'{text}' is no regular expression: {error}") from error


def parse_options():
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--filter", type=pattern, action="append", default=[], metavar="REGEX",
                        help="only cases whose names match; if repeated, all must match")
    shared.add_argument("--tolerance", type=number_from(float, 0.1, 1000), default=5, metavar="PERCENT",
                        help="a slowdown up to this passes (default: 5)")
    shared.add_argument("--rounds", type=number_from(int, FIRST_LOOK, 200), default=40,
                        help="the most for one case (default: 40)")
    shared.add_argument("--min-time", type=number_from(float, 0.0001, 3600), default=0.02,
                        metavar="SECONDS", help="of each timing (default: 0.02)")
    shared.add_argument("--json", type=Path, metavar="FILE", help="also write every timing here")
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    programs = commands.add_parser("programs", parents=[shared], help="compare two builds")
    for side in ("old", "new"):
        programs.add_argument(side, type=Path, help="a benchmark program, or a folder of them")
    revisions = commands.add_parser("revisions", parents=[shared], help="build two commits first")
    revisions.add_argument("old", help="a git revision")
    revisions.add_argument("new", nargs="?", help="another (default: the working tree)")
    revisions.add_argument("--build", required=True, metavar="COMMAND", help="run at the top of each")
    revisions.add_argument("--programs", required=True, metavar="PATH",
                           help="the program or folder that it builds, from the top")
    revisions.add_argument("--clones", default="build/gate", metavar="PATH",
                           help="where commits are checked out (default: build/gate)")
    return parser.parse_args()


def main():
    options = parse_options()
    sides = [options.old, options.new]
    if options.command == "revisions":
        if Path(options.programs).is_absolute():
            raise Failure("--programs must be relative, or both sides would be the same program")
        sides = [build_revision(side, options) for side in sides]
    summaries = [case.summary() for case in compare(*sides, options)]
    print_table(summaries)
    if options.json:
        options.json.parent.mkdir(parents=True, exist_ok=True)
        options.json.write_text(json.dumps({"cases": summaries}, indent=1) + "\n")
    verdicts = [row["verdict"] for row in summaries]
    print(", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in sorted(set(verdicts))))
    if {"SLOWER", "BROKEN"} & set(verdicts):
        return 1
    if not any("change" in row for row in summaries):
        raise Failure("no case could be timed")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, OSError) as failure:
        print(f"gate: {failure}", file=sys.stderr)
        sys.exit(2)
