"""`voice-game play`: choose how the first game starts, and run the host."""

import contextlib
import os
import sys
import threading
import webbrowser
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path

from voice_game.app.live.host import Host
from voice_game.app.live.recording import Recording
from voice_game.app.live.stop_signals import Stop
from voice_game.app.live.terminal import Terminal, hush_drivers, read_lines, show
from voice_game.app.scenes import read_deal
from voice_game.errors import UserError
from voice_game.storage import paths, settings
from voice_game.storage.saved_games import SavedGames


def run(flags: Mapping[str, object], options: Namespace) -> int:
    """Return the exit status, once a signal has asked to stop."""
    chosen = settings.load(flags)
    scene = read_deal(options.deal) if options.deal else None
    stop = Stop()
    hush_drivers()
    with contextlib.ExitStack() as stack:
        games = stack.enter_context(SavedGames(paths.games_folder()))
        saved = games.resume() if options.resume else None
        if options.resume and saved is None:
            raise UserError(" ".join([*games.notices, "There is no unfinished game. Start one without --resume."]))
        if saved:
            chosen = chosen.changed(saved.rules, "the saved game")
        if words := flags.get("words"):
            # A saved game must find the list again from any folder.
            whole = str(Path(str(words)).expanduser().absolute())
            chosen = chosen.changed({"words": whole, "cards": "dealt"}, "the command line")
        if scene:
            dealt = {"language": scene.language or chosen.language, "mode": scene.deal.mode.value, "cards": "dealt"}
            chosen = chosen.changed({**scene.settings, **dealt}, str(options.deal))
        terminal = stack.enter_context(contextlib.closing(Terminal(options.events)))
        host = Host(stack, chosen, games, terminal, Recording(options.record) if options.record else None)
        if "words" in flags:
            # Also with another start, so that a bad list is refused now and not at the next deal.
            host.starter.deal()
        if scene:
            host.starter.begin(scene.deal)
        elif saved:
            host.starter.resume(saved)
        _welcome(host, chosen.port, options)
        read_lines(host.type)
        host.run(lambda: stop.code)
        host.referee.save()
        dealer = host.referee.dealer
        if dealer.unsaved:
            show(f"\nThe game could not be saved: {paths.games_folder()} is full or cannot be written.")
        elif dealer.table and dealer.table.log and not dealer.table.winner:
            show("\nThe game is saved. To go on with it: voice-game --resume")
    return stop.code


def _welcome(host: Host, port: int, options: Namespace) -> None:
    screens = host.screens
    if port not in (0, screens.port):
        show(f"Port {port} cannot be used, so the screens are on {screens.port}.")
    show(f"Table screen: {screens.url}")
    show(f"Set-up and key: {screens.url}host")
    if options.record:
        show(f"Recording to {options.record}: it will hold your voices and the key.")
    host.starter.show_choices()
    if options.resume:
        show("This is the newest game. To pick another: Menu, then Back to set-up.")
    if not options.no_browser:
        threading.Thread(target=_browse, args=(screens.host_url,), name="browser", daemon=True).start()


def _browse(url: str) -> None:
    # With no desktop, Python would open a text browser over the captions.
    desktop = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    with contextlib.suppress(webbrowser.Error, OSError):
        if desktop and webbrowser.open(url):
            return
    show("No browser could be opened. Open the set-up address above yourself.")
