"""`voice-game play`: choose how the evening starts, and host it."""

import contextlib
import signal
import threading
import webbrowser
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from voice_game import paths, settings
from voice_game.errors import UserError
from voice_game.journal import Journal
from voice_game.live.host import Host
from voice_game.live.terminal import Terminal, read_lines, show
from voice_game.scenes import read_deal


@dataclass(frozen=True)
class Options:
    deal: Path | None
    resume: bool
    browser: bool
    events: Path | None
    record: Path | None


def run(flags: Mapping[str, object], options: Options) -> None:
    chosen = settings.load(flags)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.ExitStack() as stack:
        journal = stack.enter_context(Journal(paths.data_folder() / "games"))
        scene = read_deal(options.deal) if options.deal else None
        saved = journal.unfinished() if options.resume else None
        if options.resume and saved is None:
            raise UserError(" ".join([*journal.notices, "There is no unfinished game. Start one without --resume."]))
        if "words" in flags:
            # A saved game must find the list again from any folder.
            words = str(Path(chosen.words).expanduser().absolute())
            chosen = chosen.changed({"words": words, "cards": "dealt"}, "the command line")
        if saved:
            chosen = chosen.changed(saved.rules, "the saved game")
        if scene:
            dealt = {"language": scene.language or chosen.language, "mode": scene.deal.mode.value, "cards": "dealt"}
            chosen = chosen.changed({**scene.settings, **dealt}, str(options.deal))
        host = Host(stack, chosen, journal, stack.enter_context(Terminal(options.events)), options.record)
        referee = host.referee
        notes = referee.evening.stock.notes if "words" in flags else []

        def start() -> None:
            if scene:
                referee.begin(scene.deal)
            elif saved:
                referee.resume(saved)
            elif "words" in flags:
                host.start(notes=notes)
            read_lines(lambda line: host.post(lambda: host.referee.typed.append(line)))

        show(f"Table screen: {host.screens.url}")
        show(f"Set-up and key: {host.screens.url}host")
        if not (scene or saved or "words" in flags):
            show("Choose on the set-up screen, or press Enter to start with the same choices as last time.")
        if options.record:
            show(f"Recording to {options.record}: it will hold your voices and the key.")
        if options.browser:
            threading.Thread(target=webbrowser.open, args=(host.screens.host_url,), daemon=True).start()
        host.when_loaded(start)
        host.run()
