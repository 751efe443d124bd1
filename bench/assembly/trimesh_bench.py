"""Times trimesh beside bench_assembly: trimesh_bench.py BENCH_PROGRAM MESH_FILE."""

import json
import pathlib
import subprocess
import sys
import tempfile
import timeit

import trimesh

program, path = sys.argv[1], pathlib.Path(sys.argv[2])
mesh = trimesh.load(path, force="mesh")
jobs = {
    "1000000 plain samples": lambda: trimesh.sample.sample_surface(mesh, 1_000_000),
    "100000 even samples": lambda: trimesh.sample.sample_surface_even(mesh, 100_000),
    "solid 128": lambda: mesh.voxelized(mesh.extents.max() / 128).fill(),
}

with tempfile.TemporaryDirectory() as folder:
    report = pathlib.Path(folder, "report.json")
    subprocess.run(
        [program, f"--benchmark_filter={path.name}", f"--benchmark_out={report}"],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    runs = json.loads(report.read_text())["benchmarks"]

print(f"| {path.name} | throng ms | trimesh {trimesh.__version__} ms | ratio |\n|---|--:|--:|--:|")
for title, job in jobs.items():
    ours = next(run["real_time"] for run in runs if title in run["name"])
    theirs = 1000 * min(timeit.repeat(job, number=1, repeat=3))
    print(f"| {title} | {ours:.3g} | {theirs:.0f} | {theirs / ours:.1f}x |")
