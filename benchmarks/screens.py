"""How long a change takes to reach the last of 20 screens. Run it as `python -m benchmarks.screens`."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from playwright.sync_api import sync_playwright

from tests.support.browser import PHONE, Devices, find_chromium
from tests.support.screens_referee import Referee, Wires
from voice_game.game.moves import Clue, Undo
from voice_game.storage import paths

SCREENS = 20
# In a room each page has a processor of its own. Here they share one with the server.
IN_CHROMIUM = 3
CHANGES = 60
WATCH = """() => new MutationObserver(() => (window.changed = Date.now() / 1000))
    .observe(document.querySelector(".said"), { subtree: true, characterData: true, childList: true })"""


def measure(name: str, referee: Referee, arrival: Callable[[], float]) -> None:
    """Each change covers a card or takes that back. `arrival` waits, and gives the time at the last screen."""
    referee.start()
    referee.play(Clue("ocean", 2), said=name)
    arrival()
    delays = []
    for change in range(CHANGES):
        began = time.time()
        referee.play(Undo() if change % 2 else 0, said=f"{name} {change}.")
        delays.append((arrival() - began) * 1000)
    print(f"{name}: median {statistics.median(delays):.0f} ms, slowest {max(delays):.0f} ms")


def connections(referee: Referee) -> None:
    with Wires() as wires:
        pages = [wires.page(referee.screens.url) for _ in range(SCREENS)]

        def arrival() -> float:
            for page in pages:
                while page.state["table"]["said"] != referee.status.said:
                    page.read()
            return time.time()

        measure(f"Received by {SCREENS} connections", referee, arrival)


def browsers(referee: Referee) -> None:
    with sync_playwright() as playwright, Wires() as wires:
        devices = Devices(playwright.chromium.launch(executable_path=find_chromium(), args=["--no-proxy-server"]))
        for _ in range(SCREENS - IN_CHROMIUM):
            wires.page(referee.screens.url)
        pages = [devices.open(referee.screens.url, PHONE, reduced_motion="reduce") for _ in range(IN_CHROMIUM)]
        for page in pages:
            page.wait_for_selector(".said")
            page.evaluate(WATCH)

        def arrival() -> float:
            # Asking the pages too soon would take the processor from them.
            time.sleep(0.3)
            for page in pages:
                page.get_by_text(referee.status.said, exact=True).wait_for()
            return max(float(page.evaluate("window.changed")) for page in pages)

        measure(f"In the page, with {IN_CHROMIUM} of the {SCREENS} in Chromium", referee, arrival)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, patch.object(paths, "data_folder", lambda: Path(home)), Referee() as it:
        print(f"{os.cpu_count()} cores, {CHANGES} changes")
        connections(it)
        browsers(it)
