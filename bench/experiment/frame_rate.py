#!/usr/bin/env python3
"""frame_rate.py PAGE...: plays each replay for four seconds in headless Chromium, with no GPU."""

import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests/experiment"))
from browser import Browser

GAPS = """new Promise(done => {
  const times = [];
  const note = time => times.push(time) && time - times[0] < 4000 ? requestAnimationFrame(note)
      : done(times.slice(1).map((later, at) => later - times[at]));
  requestAnimationFrame(note);
})"""

browser = Browser()
for page in sys.argv[1:]:
    browser.open(page)
    gaps = browser.evaluate(GAPS)
    agents, sharpness = browser.evaluate("[player.cast.count, player.sharpness]")
    print(f"{page}: {agents} bodies, {1000 / statistics.mean(gaps):.0f} frames a second, "
          f"95% within {statistics.quantiles(gaps, n=20)[-1]:.0f} ms, at {sharpness:.0%} resolution")
browser.close()
