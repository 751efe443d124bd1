"""The replay page in a real browser, opened from disk. subjects/replays.cpp has the scenes."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from browser import CHROMIUM, Browser


@unittest.skipUnless(CHROMIUM, "Chromium is not installed")
class Viewer(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        subprocess.run([os.environ["REPLAYS"], cls.folder], check=True)
        cls.page = Browser()
        cls.addClassCleanup(cls.page.close)

    def tearDown(self):
        self.assertEqual(self.page.seen("Runtime.exceptionThrown"), [])
        self.assertEqual(len(self.page.seen("Network.requestWillBeSent")), 1)

    def open(self, name, fragment):
        self.page.open(self.folder / f"{name}.html", fragment)

    def text(self, selector):
        return self.page.evaluate(f"document.querySelector('{selector}').innerText")

    def middle_of(self, selector):
        return self.page.evaluate(f"""(box => [box.x + box.width / 2, box.y + box.height / 2])(
            document.querySelector('{selector}').getBoundingClientRect())""")

    def on_screen(self, x, y):
        return self.page.evaluate(f"player.camera.project([{x}, {y}, 0])")[:2]

    def pixel(self, canvas, x, y, channel=3):
        """Of the pixels around a point of the world, the strongest in a channel."""
        left, top = self.on_screen(x, y)
        data = self.page.evaluate(
            f"[...byId('{canvas}').getContext('2d').getImageData({left} - 1, {top} - 1, 3, 3).data]")
        return max((data[at:at + 4] for at in range(0, 36, 4)), key=lambda pixel: pixel[channel])

    def facts(self):
        words = self.page.evaluate("[...byId('facts').children].map(node => node.textContent)")
        return dict(zip(words[::2], words[1::2]))

    def test_each_thing_is_drawn_where_it_is(self):
        self.open("village", "step=40")
        self.assertEqual(self.pixel("bodies", 7, 2), [255, 0, 0, 255])
        self.assertEqual(self.pixel("bodies", 2, 2)[3], 0)
        self.assertEqual(self.pixel("bodies", 12, 2)[:3], [255, 255, 255])
        self.assertEqual(self.pixel("bodies", 5.5, 5)[:3], [0, 255, 255])
        self.assertGreater(self.pixel("ground", 5.5, 5, channel=2)[2], 200)
        self.assertGreater(self.pixel("ground", 19.5, 7)[0], 240)
        self.assertLess(self.pixel("ground", 0.5, 7)[0], 40)
        self.assertEqual(self.pixel("ground", 10.5, 8), [0, 0, 255, 255])
        self.assertLess(self.on_screen(4, 8)[1], self.on_screen(4, 2)[1])
        self.assertIn("finite position: 1", self.text("#notice"))

    def test_a_click_shows_the_state_of_an_agent_a_place_or_a_layer(self):
        self.open("village", "step=80")
        self.page.click(self.on_screen(12, 2))
        self.assertEqual(self.text("#subject"), "walker 1")
        self.assertEqual(self.facts(), {"position": "12, 2", "coins": "123,456,869", "mood": "tired",
                                        "weight": "0.0001234", "bound for": "inn 1"})
        self.page.click(self.on_screen(17, 2))
        self.assertEqual(self.facts(), {"position": "17, 2", "occupancy": "3 of 4", "name": "Swan"})
        self.page.click(self.on_screen(19.5, 7))
        self.assertEqual(self.facts(), {"warmth": "190", "gate": "0"})

    def test_the_legend_counts_and_hides(self):
        self.open("village", "step=0")
        self.assertEqual(self.text("#legend button").split(), ["walker", "1"])
        self.page.click(self.middle_of("#legend button"))
        self.assertEqual(self.pixel("bodies", 2, 2)[3], 0)

    def test_play_pause_scrub_and_speed(self):
        self.open("village", "step=0")
        self.page.click(self.middle_of("#play"))
        self.page.click(self.middle_of("#play"))
        paused_at = self.page.evaluate("player.step")
        self.page.settle()
        self.assertGreater(paused_at, 0)
        self.assertEqual(self.page.evaluate("player.step"), paused_at)
        self.page.click(self.middle_of("#scrub"))
        self.assertAlmostEqual(self.page.evaluate("player.step"), 50, delta=1)
        self.assertEqual(self.page.evaluate(
            "byId('speed').value = 4, player.seek(0), player.advance(0.5), player.step"), 20)

    def test_thinned_frames_hold_the_recorded_values_in_any_order(self):
        self.open("churn", "step=0")
        frames = self.page.evaluate("""(({recording}) => recording.frames.map((frame, index) => index)
            .reverse().map(index => [recording.frames[index].step,
              [...recording.tables(index).values()].flatMap(table => [...table.ids].map((id, row) =>
                [id, table.look.name, table.position(row), recording.statesOf(table, row)]))]))(player)""")
        self.assertEqual([step for step, _ in reversed(frames)], [*range(0, 1001, 16), 1001])
        for step, agents in frames:
            self.assertEqual(sorted(agents), [
                [7 * id, "b" if (id + step // 50) % 3 else "a", [1e9 + id, -step / 4 + id % 5, 0],
                 [["sum", id - step], ["word", f"w{step + id % 2}"]]]
                for id in range(step // 10, step // 10 + 41)])

    def test_an_agent_glides_between_frames_even_as_its_look_changes(self):
        self.open("churn", "step=56")
        shown = self.page.evaluate("player.cast.y[player.cast.find('agent', 7 * 15)]")
        self.assertAlmostEqual(shown, self.on_screen(0, -14)[1], delta=0.01)

    def test_a_sample_is_of_the_same_agents_in_each_frame_and_says_so(self):
        self.open("sample", "step=0")
        self.assertIn("(1 in 8)", self.text("#legend"))
        first, second = self.page.evaluate(
            "[0, 1].map(frame => [...[...player.recording.tables(frame).values()][0].ids])")
        self.assertEqual(first, second)
        self.assertAlmostEqual(len(first), 2500, delta=200)

    def test_a_recording_of_nothing_plays(self):
        self.open("empty", "")
        self.page.click(self.middle_of("#stage"))
        self.assertEqual(self.text("#notice"), "")

    def test_names_stay_text(self):
        name = '</script><!--<img src=x onerror=alert(1)>"\\&amp;\n\ufffd'
        self.open("names", "step=0&agent=1")
        for selector in ("h1", "#caption", "#legend span"):
            self.assertEqual(
                self.page.evaluate(f"document.querySelector('{selector}').textContent"), name)
        self.assertEqual(self.facts()[name], name)
        self.assertEqual(self.page.evaluate("document.images.length"), 0)

    def test_a_drag_orbits_a_crowd_of_20000_and_a_click_picks_the_nearest(self):
        self.open("crowd", "step=60")
        self.assertEqual(self.text("#legend").split()[-2:], ["docked", "20,000"])
        self.page.click(self.middle_of("#stage"))
        self.assertTrue(self.facts()["position"].endswith(", 19"))
        x, y = self.middle_of("#stage")
        self.page.drag((x - 200, y), (x + 350, y))
        self.page.click((x, y))
        self.assertTrue(self.facts()["position"].endswith(", 0"))


if __name__ == "__main__":
    unittest.main()
