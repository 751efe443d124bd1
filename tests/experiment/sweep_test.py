"""Sweeps as whole processes: killed, sharded, under MPI, and read back by pandas and R."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from importlib.util import find_spec
from pathlib import Path

RUNS = 36
LABELS = ["plain", "'=1+1", 'a,"b"\nc', "'007", "'NA", "é"]


def start(folder, *words, launcher=(), **variables):
    outside_slurm = {k: v for k, v in os.environ.items() if not k.startswith("SLURM_ARRAY")}
    return subprocess.Popen(
        [*launcher, os.environ["WALKS"], folder, *words], env=outside_slurm | variables,
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def output(process):
    return process.communicate(timeout=120)[0]


def runs_in(text):
    return sorted(int(run) for run in re.findall(r"run (\d+)", text))


def array_task(task, first, last, count, step=1):
    values = {"ID": task, "MIN": first, "MAX": last, "COUNT": count, "STEP": step}
    return {f"SLURM_ARRAY_TASK_{name}": str(value) for name, value in values.items()}


class SweepCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.serial = self.folder / "serial"
        self.serial.mkdir()
        self.assertIn("performed 36 failed 1 complete 1", output(start(self.serial, "arrays=1")))

    def assert_same_table(self):
        self.assertEqual((self.folder / "walks.csv").read_bytes(),
                         (self.serial / "walks.csv").read_bytes())

    def kill_during(self, run):
        with start(self.folder, f"stall={run}") as process:
            started = []
            for line in process.stdout:
                started += runs_in(line)
                if run in started:
                    break
            process.kill()
        return started


class Processes(SweepCase):
    def test_a_killed_sweep_neither_loses_nor_repeats_a_run(self):
        self.assertEqual(self.kill_during(5), list(range(6)))
        self.assertEqual(self.kill_during(20), list(range(5, 21)))
        self.assertFalse((self.folder / "walks.csv").exists())
        text = output(start(self.folder, "threads=3"))
        self.assertEqual(runs_in(text), list(range(20, RUNS)))
        self.assertIn("36/36 runs (20 resumed, 1 failed)", text)
        self.assert_same_table()

    def test_a_killed_sweep_refuses_another_seed(self):
        self.kill_during(5)
        text = output(start(self.folder, "seed=1"))
        self.assertIn("'seed: 0' there, 'seed: 1' here", text)
        self.assertEqual(runs_in(text), [])

    def test_array_tasks_at_once_share_the_runs(self):
        tasks = [start(self.folder, **array_task(task, 10, 45, 8, 5)) for task in range(10, 46, 5)]
        text = "".join(output(task) for task in tasks)
        self.assertEqual([task.returncode for task in tasks], [0] * 8, text)
        self.assertEqual(runs_in(text), list(range(RUNS)))
        self.assert_same_table()

    def test_an_array_with_gaps_is_refused(self):
        self.assertIn("have gaps", output(start(self.folder, **array_task(5, 1, 7, 3))))

    def test_the_same_sweep_started_twice_at_once_gives_one_table(self):
        for process in [start(self.folder), start(self.folder)]:
            text = output(process)
            self.assertEqual(process.returncode, 0, text)
        self.assert_same_table()


@unittest.skipUnless(os.environ.get("MPIEXEC"), "MPI is not installed")
class Mpi(SweepCase):
    def two_ranks(self, *words):
        # Open MPI's settings for ranks that talk through shared memory, on any number of cores.
        return output(start(
            self.folder, "mpi=1", *words, launcher=[os.environ["MPIEXEC"], "-n", "2"],
            OMPI_MCA_pml="ob1", OMPI_MCA_btl="self,vader", OMPI_MCA_plm="isolated",
            OMPI_MCA_rmaps_base_oversubscribe="1",
            OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1"))

    def test_two_ranks_give_the_serial_table(self):
        text = self.two_ranks("threads=2")
        self.assertEqual(text.count("performed 36 failed 1 complete 1"), 2, text)
        self.assertEqual(runs_in(text), list(range(RUNS)))
        self.assert_same_table()

    def test_two_ranks_resume_a_serial_sweep_but_not_with_another_seed(self):
        self.kill_during(9)
        self.assertIn("rank 0: walks.csv.runs is of a sweep with other", self.two_ranks("seed=1"))
        self.assertEqual(runs_in(self.two_ranks()), list(range(9, RUNS)))
        self.assert_same_table()


@unittest.skipUnless(find_spec("pandas"), "pandas is not installed")
class Pandas(SweepCase):
    def test_the_table_needs_no_options(self):
        import pandas
        table = pandas.read_csv(self.serial / "walks.csv")
        self.assertEqual(list(table.label.unique()), LABELS)
        self.assertEqual([table[name].dtype.kind for name in ("seed", "drift", "ok")], list("ifb"))
        self.assertEqual(table.seed.nunique(), RUNS)
        self.assertEqual(list(table[table.run == 0].step), [0, 10, 20, 25])
        self.assertEqual(table.limit.min(), float("-inf"))
        self.assertEqual(list(table[~table.ok].error), ["'@cut in half: \ufffd"])

    def test_numpy_loads_the_arrays(self):
        import numpy
        for name, kind, values in [
                ("field", "float32", [[1, 2, 3], [4, 5, 6]]),
                ("positions", "float64", [[1, 2, 3], [4, 5, 6.5]]),
                ("flags", "bool", [True, False]),
                ("block", "int16", [[[1, 2]], [[3, -4]]])]:
            array = numpy.load(self.serial / f"{name}.npy")
            self.assertEqual((array.dtype.name, array.tolist()), (kind, values))
        self.assertEqual(numpy.load(self.serial / "nobody.npy").shape, (0, 2))


@unittest.skipUnless(shutil.which("Rscript"), "R is not installed")
class R(SweepCase):
    def test_the_table_needs_no_options(self):
        script = """t <- read.csv("walks.csv")
            cat(nrow(t), length(unique(t$label)), class(t$ahead), class(t$ok), min(t$limit[t$ok]),
                sprintf("%.0f", t$seed[1]))"""
        seed = (self.serial / "walks.csv").read_text("utf-8").split("\n")[1].split(",")[3]
        printed = subprocess.check_output(["Rscript", "-e", script], cwd=self.serial, text=True)
        self.assertEqual(printed, f"{35 * 4 + 1} 6 logical logical -Inf {seed}")


if __name__ == "__main__":
    unittest.main()
