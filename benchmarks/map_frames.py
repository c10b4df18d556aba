"""Time a map in headless Chromium with no network: opening, frames while it moves, and clicks.

python -m benchmarks.map_frames MAP.html

The table goes into docs/map.md.
"""

import shutil
import sys
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.timing import publish

# One turn of the wheel a frame, in and out again. Resolves to the gaps between frames, in ms.
ZOOM = """async () => {
  const canvas = document.getElementById("canvas"), box = canvas.getBoundingClientRect(), gaps = [];
  const at = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2, bubbles: true };
  let last = await new Promise(requestAnimationFrame);
  for (let frame = 0; frame < 240; frame++) {
    canvas.dispatchEvent(new WheelEvent("wheel", { ...at, deltaY: frame % 120 < 60 ? -5 : 5 }));
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps;
}"""
SEARCH = """(query) => {
  const start = performance.now(), box = document.getElementById("search");
  box.value = query;
  box.dispatchEvent(new Event("input"));
  return performance.now() - start;
}"""
HOVER = """() => {
  const start = performance.now(), canvas = document.getElementById("canvas");
  for (let x = 600; x < 900; x += 3) {
    canvas.dispatchEvent(new PointerEvent("pointermove", { clientX: x, clientY: 360 }));
  }
  return (performance.now() - start) / 100;
}"""
CLICK = """(selector) => {
  const start = performance.now();
  document.querySelector(selector).click();
  return performance.now() - start;
}"""


def main(path: Path) -> None:
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page, start = browser.new_page(offline=True), time.perf_counter()
        page.goto(path.resolve().as_uri())
        page.wait_for_selector("body[data-ready]")
        times = {"opening": 1000 * (time.perf_counter() - start)}
        page.wait_for_timeout(1000)
        median, slow = np.percentile(page.evaluate(ZOOM), [50, 95])
        times |= {"a frame while zooming, median": median, "the same, 95th percentile": slow}
        steps = {
            "pointing at a dot": (HOVER, None),
            "the first search": (SEARCH, "l"),
            "a later search": (SEARCH, "love"),
            "opening a theme": (CLICK, "#legend .row"),
            "opening a song": (CLICK, "#card .row"),
        }
        for name, step in steps.items():
            page.wait_for_timeout(1000)
            times[name] = page.evaluate(*step)
        note = f"{page.title()}, in a file of {path.stat().st_size / 1e6:.1f} MB."
    rows = [[name, f"{taken:,.0f}"] for name, taken in times.items()]
    publish("map.md", "frames", [["step", "milliseconds"], *rows], note)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
