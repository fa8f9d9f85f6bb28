"""Keeping the screens and the terminal up to date, faults included."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from voice_game.app.live import view
from voice_game.app.live.device_faults import DeviceFaults
from voice_game.app.live.game_starter import GameStarter
from voice_game.app.live.model_loader import ModelLoader
from voice_game.app.live.recording import Recording
from voice_game.app.live.terminal import Terminal
from voice_game.app.referee import Referee
from voice_game.audio.samples import Samples
from voice_game.language.texts import worded
from voice_game.screens.server import Screens
from voice_game.screens.status import Secrets, Status

# The meter moves in steps, so that a quiet room sends nothing.
METER_STEPS = 20
METER_FALL = 0.9


class ScreenUpdates:
    def __init__(
        self, screens: Screens, terminal: Terminal, loader: ModelLoader, starter: GameStarter, faults: DeviceFaults
    ) -> None:
        self._screens, self._terminal = screens, terminal
        self._loader, self._starter, self._faults = loader, starter, faults
        self._level = 0.0
        self._shown: tuple[Status, Secrets | None] | None = None

    def meter(self, block: Samples) -> None:
        self._level = min(1.0, max(self._level * METER_FALL, float(np.abs(block).max())))

    def publish(self, referee: Referee, microphones: Sequence[str], recording: Recording | None) -> None:
        loader, deaf, status = self._loader, self._faults.deaf, view.status(referee)
        causes = {
            "models_failed": loader.failure,
            "voice_failed": referee.playback.failure,
            "saved_game_failed": " ".join(self._starter.games.notices),
            "recording_failed": recording.failure if recording else "",
        }
        faults = self._faults.names + ["not_saved"] * referee.dealer.unsaved
        notices = (
            f"{worded(status.pack, 'models_downloading')} ({loader.progress():.0%})" if loader.downloading else "",
            *map(referee.dialogue.line, faults),
            *(worded(status.pack, name) for name, cause in causes.items() if cause),
            *status.notices,
            *self._starter.notes,
        )
        status = replace(status, notices=tuple(filter(None, notices)), recording=bool(recording))
        if deaf or loader.failure or loader.busy:
            status = replace(status, ear="off" if deaf or loader.failure else "loading")
        if status.stage == "setup":
            level = 0 if deaf else round(self._level**0.5 * METER_STEPS) / METER_STEPS
            games, preview = self._starter.resumable, self._starter.preview
            status = replace(status, games=games, preview=preview, microphones=tuple(microphones), level=level)
        # A cause names folders and addresses, which are for the host alone. The download prints its own progress.
        for notice in filter(None, (*causes.values(), *status.notices[loader.downloading :])):
            self._terminal.note(notice)
        if (shown := (status, view.secrets(referee))) != self._shown:
            self._shown = shown
            self._screens.publish(*shown)
