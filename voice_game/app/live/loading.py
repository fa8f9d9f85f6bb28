"""Loading the speech models while the rest of the program gets on."""

import threading
import time
from collections.abc import Callable

from voice_game.app.referee import Referee
from voice_game.language.pack import Pack
from voice_game.recognition import engines
from voice_game.recognition.evidence import Recogniser
from voice_game.storage import error_log, models
from voice_game.understanding.listener import Listener

# Seconds between two looks at how far a download has come.
GLANCE_SECONDS = 2.0


class Loader:
    """Gives the latest referee its listener. The models are kept for as long as the language stays the same."""

    def __init__(self, post: Callable[[Callable[[], object]], None]) -> None:
        self._post = post
        self._one_at_a_time = threading.Lock()
        self._kept: tuple[Pack, Recogniser] | None = None
        self._wanted: Referee | None = None
        self._names: list[str] = []
        self.downloading = False
        self._glanced, self._progress = -GLANCE_SECONDS, 0.0
        # Why the last try failed, if it did.
        self.failure = ""

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    def progress(self) -> float:
        """How much of the models has been downloaded, from 0 to 1."""
        if self._wanted and time.monotonic() - self._glanced > GLANCE_SECONDS:
            self._glanced = time.monotonic()
            self._progress = models.progress(self._names, self._wanted.dealer.settings.models)
        return self._progress

    def load_for(self, referee: Referee) -> None:
        pack, chosen = referee.dealer.language.pack, referee.dealer.settings
        self._wanted, self.failure = referee, ""
        self._names = engines.model_names(pack, chosen)
        self.downloading = not all(models.present(name, chosen.models) for name in self._names)
        # A thread that Ctrl-C need not wait for: a first download takes minutes.
        threading.Thread(target=self._load, args=(referee,), name="models", daemon=True).start()

    def _load(self, referee: Referee) -> None:
        listener, failure = None, ""
        with self._one_at_a_time:
            if referee is not self._wanted:
                return
            try:
                listener = self._listener(referee)
            except Exception as error:
                error_log.record("loading the models", error)
                failure = str(error) or type(error).__name__

        def done() -> None:
            if referee is self._wanted:
                referee.hearing.listener = listener
                self._wanted, self.downloading, self.failure = None, False, failure
                if failure:
                    referee.aside("no_hearing")

        self._post(done)

    def _listener(self, referee: Referee) -> Listener:
        language = referee.dealer.language
        language.judge.warm()
        if self._kept is None or self._kept[0] != language.pack:
            # Two languages' models need not be in memory together.
            self._kept = None
            self._kept = language.pack, engines.load(language.pack, language.grammar, referee.dealer.settings)
        _, recogniser = self._kept
        recogniser.allow(language.judge.several_word_clues())
        return Listener(recogniser, language)
