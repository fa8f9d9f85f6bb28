"""Loading the speech models while the rest of the program gets on."""

import threading
import time
from collections.abc import Callable
from functools import partial

from voice_game.app.dealer import Dealer
from voice_game.app.referee import Referee
from voice_game.language.pack import Pack
from voice_game.recognition import engines
from voice_game.recognition.evidence import Recogniser
from voice_game.storage import error_log, models
from voice_game.understanding.listener import Listener

# Seconds between two looks at how far a download has come.
PROGRESS_SECONDS = 2.0


class ModelLoader:
    """Gives the referee a listener for its dealer. The models are kept for as long as the language stays the same."""

    def __init__(self, referee: Referee, post: Callable[[Callable[[], object]], None]) -> None:
        self._referee, self._post, self._one_at_a_time = referee, post, threading.Lock()
        self._kept: tuple[Pack, Recogniser] | None = None
        self._names: list[str] = []
        self.busy = self.downloading = False
        self._checked, self._progress = -PROGRESS_SECONDS, 0.0
        # Why the last try failed, if it did.
        self.failure = ""

    def progress(self) -> float:
        """How much of the models has been downloaded, from 0 to 1."""
        if time.monotonic() - self._checked > PROGRESS_SECONDS:
            self._checked = time.monotonic()
            self._progress = models.progress(self._names, self._referee.dealer.settings.models)
        return self._progress

    def load(self) -> None:
        dealer = self._referee.dealer
        self.busy, self.failure, self._names = True, "", engines.model_names(dealer.language.pack, dealer.settings)
        self.downloading = not all(models.present(name, dealer.settings.models) for name in self._names)
        # A thread that Ctrl-C need not wait for: a first download takes minutes.
        threading.Thread(target=self._load, args=(dealer,), name="models", daemon=True).start()

    def _load(self, dealer: Dealer) -> None:
        with self._one_at_a_time:
            try:
                if dealer is self._referee.dealer:
                    self._post(partial(self._finish, dealer, self._listener(dealer), ""))
            except Exception as error:
                error_log.record("loading the models", error)
                self._post(partial(self._finish, dealer, None, str(error) or type(error).__name__))

    def _finish(self, dealer: Dealer, listener: Listener | None, failure: str) -> None:
        if dealer is self._referee.dealer:
            self._referee.hearing.listener, self.busy, self.downloading, self.failure = listener, False, False, failure
            if failure:
                self._referee.aside("no_hearing")

    def _listener(self, dealer: Dealer) -> Listener:
        language = dealer.language
        language.judge.warm()
        if self._kept is None or self._kept[0] != language.pack:
            # Two languages' models need not be in memory together.
            self._kept = None
            self._kept = language.pack, engines.load(language.pack, language.grammar, dealer.settings)
        _, recogniser = self._kept
        recogniser.allow(language.judge.several_word_clues())
        return Listener(recogniser, language)
