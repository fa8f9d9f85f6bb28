"""Who is the host, and which screens are the spymasters' in which game."""

import hashlib
import secrets
import threading
import time
from collections.abc import Callable, Iterable

from voice_game.screens.messages import Refused
from voice_game.screens.saved_pairing import SavedPairing

CODE_DIGITS = 6
CODE_SECONDS = 120
# A device gets this many wrong codes a minute, and a code outlives this many from all devices together.
TRIES_A_MINUTE = 5
TRIES_A_CODE = 20
# Stands for a game's id while none is in play.
COMING_GAME = "coming"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


class Pairing:
    def __init__(self, port: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._port = port
        self._clock = clock
        self.saved = SavedPairing.load(port)
        # No host has come since the start, so the first page on this computer to ask may be the host.
        self.no_host_yet = True
        # The pairing code that was last asked for has paired a screen.
        self.code_used = False
        # The referee's thread changes the game and settles doubts, while the server's pairs screens.
        self._lock = threading.RLock()
        self._game = COMING_GAME
        self._tickets: set[str] = set()
        self._code = ""
        # The key screen that asked for the code, or "" for the host.
        self._code_asker = ""
        self._code_ends = 0.0
        self._code_tries = 0
        self._wrong: list[tuple[float, str]] = []

    def save(self) -> None:
        with self._lock:
            self.saved.save(self._port)

    def ticket(self) -> str:
        """Good once, since an address stays in the browser's history."""
        ticket = secrets.token_urlsafe()
        self._tickets.add(digest(ticket))
        return ticket

    def redeem(self, ticket: str) -> bool:
        valid = digest(ticket) in self._tickets
        self._tickets.discard(digest(ticket))
        return valid

    def new_host(self) -> str:
        self.no_host_yet = False
        given = secrets.token_urlsafe()
        self.saved.hosts[digest(given)] = time.time()
        self.save()
        return given

    def new_key_screen(self, replacing: str) -> str:
        """A token for the game in play, or else for the coming one."""
        given = secrets.token_urlsafe()
        with self._lock:
            self._drop([replacing])
            self.saved.key_screens[digest(given)] = time.time()
            self.saved.trusted_for[digest(given)] = self._game
        self.save()
        return given

    def revoke_key_screens(self) -> None:
        with self._lock:
            self._drop(self.saved.key_screens)
        self.drop_code()
        self.save()

    def trusts(self, key_token: str, game: str) -> bool:
        return self.saved.trusted_for.get(key_token) == game

    def doubted(self, game: str) -> set[str]:
        """The key screens that wait for the table's word on that game, which need not have begun."""
        if game == COMING_GAME:
            return set()
        with self._lock:
            return set(self.saved.key_screens) - self._trusted(game) - self._trusted(COMING_GAME)

    def turn_to(self, game: str) -> None:
        """That game is now in play; with COMING_GAME, none is."""
        if game == self._game:
            return
        with self._lock:
            self._game = game
            if game == COMING_GAME:
                return
            if game != self.saved.game and self._trusted(self.saved.game):
                # "The same spymasters" means the last game's, and never those whom they replaced.
                self._drop(self.doubted(self.saved.game) - self._trusted(game))
            self.saved.trusted_for |= dict.fromkeys(self._trusted(COMING_GAME), game)
            self.saved.game = game

    def settle(self, game: str, same: bool) -> None:
        """Take the table's word on the spymasters of that game."""
        with self._lock:
            self.turn_to(game)
            if same:
                self.saved.trusted_for |= dict.fromkeys(self.doubted(game), game)
            else:
                self._drop(self.doubted(game))

    @property
    def code(self) -> str:
        """A key screen's code is worth no more than its token, or it could pair itself again for the next deal."""
        backed = not self._code_asker or self.trusts(self._code_asker, self._game)
        return self._code if backed and self._clock() < self._code_ends and self._code_tries < TRIES_A_CODE else ""

    def new_code(self, asker: str = "") -> None:
        self._code, self._code_asker = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}", asker
        self._code_ends, self._code_tries, self.code_used = self._clock() + CODE_SECONDS, 0, False

    def drop_code(self) -> None:
        self._code = ""

    def pair(self, code: str, device: str, replacing: str = "") -> str:
        self._wrong = [(moment, by) for moment, by in self._wrong if self._clock() - moment < 60]
        if sum(by == device for _, by in self._wrong) >= TRIES_A_MINUTE:
            raise Refused("too_many_tries")
        with self._lock:
            if not self.code or not secrets.compare_digest(digest(code.replace(" ", "")), digest(self.code)):
                self._wrong.append((self._clock(), device))
                self._code_tries += 1
                raise Refused("wrong_code")
            self._code, self.code_used = "", True
            return self.new_key_screen(replacing)

    def _trusted(self, game: str) -> set[str]:
        return {key_token for key_token in self.saved.key_screens if self.trusts(key_token, game)}

    def _drop(self, key_tokens: Iterable[str]) -> None:
        for key_token in list(key_tokens):
            self.saved.key_screens.pop(key_token, None)
            self.saved.trusted_for.pop(key_token, None)
