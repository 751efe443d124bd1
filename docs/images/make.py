#!/usr/bin/env python3
"""make.py [FOLDER]: makes the README's pictures from the replays that `./dev demo` left in out/demo.

It needs Chromium and pngquant.
"""

import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE.parents[1] / "tests/experiment"))
from browser import CHROMIUM, Browser

MAX_BYTES = 150_000
MOMENTS = {
    "assembly": ("assembly-shapes", "step=104"),
    "diffusion": ("pursuit", "step=42"),
    "interaction": ("galaxian", "step=800"),
    "targeting": ("town", "step=390"),
}


def shrink(png):
    """The picture in as many colors as fit the limit."""
    for colors in (256, 128, 96, 64, 48, 32):
        small = subprocess.run(["pngquant", "--nofs", "--speed=1", "--strip", str(colors), "-"],
                               input=png, stdout=subprocess.PIPE, check=True).stdout
        if len(small) < MAX_BYTES:
            return small
    sys.exit(f"a picture does not fit in {MAX_BYTES} bytes")


demo = Path(sys.argv[1]) if len(sys.argv) > 1 else HERE.parents[1] / "out/demo"
if not (CHROMIUM and shutil.which("pngquant") and demo.is_dir()):
    sys.exit(__doc__)
browser = Browser(1200, 675)
for module, (example, moment) in MOMENTS.items():
    browser.open(demo / example / "replay.html", moment)
    browser.evaluate("player.step")  # fails if the replay is not there
    (HERE / f"{module}.png").write_bytes(shrink(browser.screenshot()))
    print(HERE / f"{module}.png")
browser.close()
