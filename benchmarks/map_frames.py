"""Time a map in headless Chromium with no network: opening, frames while it moves, search, hover.

python benchmarks/map_frames.py MAP.html
"""

import shutil
import sys
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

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


def main(path: Path) -> None:
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page, start = browser.new_page(offline=True), time.perf_counter()
        page.goto(path.resolve().as_uri())
        page.wait_for_selector("body[data-ready]")
        print(f"{path.stat().st_size / 1e6:.1f} MB, open in {time.perf_counter() - start:.1f} s")
        page.wait_for_timeout(1000)
        median, slow = np.percentile(page.evaluate(ZOOM), [50, 95])
        print(f"frame while zooming: median {median:.0f} ms, 95th percentile {slow:.0f} ms")
        page.wait_for_timeout(1000)
        print(f"hover: {page.evaluate(HOVER):.1f} ms")
        for query in ("l", "lo", "love"):
            print(f"search for {query!r}: {page.evaluate(SEARCH, query):.0f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
