"""The benchmark gate, on made-up timings: how long this machine takes plays no part."""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

GATE = Path(__file__).resolve().parents[2] / "bench/gate/gate.py"
sys.path.insert(0, str(GATE.parent))
import gate

# Answers like a Google Benchmark program with one case, whose JSON fields are filled in.
PROGRAM = """#!/bin/sh
for word; do case $word in
  --benchmark_list_tests) echo '%s' ;;
  --benchmark_out=*) echo '{"benchmarks": [{"time_unit": "us", %s}]}' > "${word#*=}" ;;
esac; done
"""


class Gate(unittest.TestCase):
    def simulate(self, seed, slowdown, noise):
        """Verdicts on ten cases, the first of them slowed, on a machine that drifts and stalls."""
        random.seed(seed)
        pace = 1

        def time_once(program, name, _min_time):
            nonlocal pace
            pace *= random.lognormvariate(0, 0.01)
            stall = 3 if random.random() < 0.05 else 1
            planted = 1 + slowdown if (program, name) == ("new", "0") else 1
            return pace * stall * planted * random.lognormvariate(0, noise)

        options = argparse.Namespace(filter=[], rounds=40, tolerance=5, min_time=0)
        with mock.patch.multiple(gate, time_once=time_once, list_cases=lambda side, _: {
                ("", str(case)): side for case in range(10)}):
            return [case.verdict for case in gate.compare("old", "new", options)]

    def test_a_planted_slowdown_of_20_percent_is_caught_and_nothing_else(self):
        for seed in range(20):
            verdicts = self.simulate(seed, 0.2, noise=0.03)
            self.assertEqual([case for case in range(10) if verdicts[case] == "SLOWER"], [0])

    def test_unchanged_runs_pass_however_noisy(self):
        for seed in range(30):
            self.assertNotIn("SLOWER", self.simulate(seed, 0, noise=0.02 * seed))
        self.assertIn("too noisy", self.simulate(0, 0, noise=0.5))
        self.assertEqual(self.simulate(0, -0.5, noise=0.01)[0], "faster")

    def test_the_interval_has_wilcoxons_critical_values(self):
        # At a one-sided 2.5%, the tables give 8 for 10 values and 52 for 20.
        for count, critical in ((10, 8), (20, 52)):
            values = [2.0**power for power in range(count)]
            means = gate.pair_means(values)
            self.assertEqual(gate.bounds(values, 0.025), (means[critical], means[-1 - critical]))

    def test_revisions_are_built_and_compared(self):
        top = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, top)

        def git(*words):
            subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.org",
                            "-c", "commit.gpgsign=false", *words], cwd=top, check=True, capture_output=True)

        def compare(fields, *words, name="flock (large)"):
            (top / "source").write_text(PROGRAM % (name, fields))
            done = subprocess.run(
                [sys.executable, "-B", GATE, "revisions", *words, "--programs", "scenes", "--json",
                 "report.json", "--build", "cp source scenes && chmod +x scenes"],
                cwd=top, capture_output=True, text=True)
            return done.returncode, (done.stderr + done.stdout).splitlines()[-1]

        git("init")
        for time in (100, 120):
            (top / "source").write_text(PROGRAM % ("flock (large)", f'"real_time": {time}'))
            git("add", "source")
            git("commit", "-m", str(time))
        self.assertEqual(compare('"real_time": 1', "HEAD~", "HEAD"), (1, "1 SLOWER"))
        self.assertAlmostEqual(json.loads((top / "report.json").read_text())["cases"][0]["change"], 0.2)
        self.assertEqual(compare('"real_time": 103', "HEAD~"), (0, "1 ok"))
        self.assertEqual(compare('"error_occurred": true', "HEAD"), (1, "1 BROKEN"))
        code, message = compare('"real_time": 1', "HEAD", name="renamed")
        self.assertEqual((code, "no matching case in common" in message), (2, True))
        self.assertEqual(compare('"real_time": 1', "no-such-branch")[0], 2)


if __name__ == "__main__":
    unittest.main()
