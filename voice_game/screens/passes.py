"""Who is the host, and which screens are the spymasters'."""

import hashlib
import secrets
import time
from collections.abc import Callable, Sequence

from voice_game.screens.memory import Memory
from voice_game.screens.messages import Refused

CODE_DIGITS = 6
CODE_SECONDS = 120
# A device gets this many wrong codes a minute, and a code outlives this many from all devices together.
TRIES_A_MINUTE = 5
TRIES_A_CODE = 20


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


class Passes:
    def __init__(self, port: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._port = port
        self._clock = clock
        self.memory = Memory.recalled(port)
        # No host has come since the start, so the first page on this computer to ask may be the host.
        self.vacant = True
        # Key screens that knew an earlier key, and have not yet said that they are with the same spymasters.
        self.doubted: set[str] = set()
        # Key screens that have been paired during a game.
        self.used = set(self.memory.key_screens)
        self._playing = False
        self._tickets: set[str] = set()
        self._code = ""
        self._code_ends = 0.0
        self._code_tries = 0
        self._wrong: list[tuple[float, str]] = []

    def keep(self) -> None:
        self.memory.keep(self._port)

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
        self.vacant = False
        return self._issue(self.memory.hosts)

    def new_key_screen(self) -> str:
        given = self._issue(self.memory.key_screens)
        if self._playing:
            self.used.add(digest(given))
        return given

    def revoke_key_screens(self) -> None:
        self.memory.key_screens.clear()
        self.doubted.clear()
        self.used.clear()
        self.drop_code()
        self.keep()

    def game_began(self, words: Sequence[str], resumed: bool) -> None:
        self.doubted = set() if resumed else set(self.used)
        self.used = set(self.memory.key_screens)
        self._playing = True
        self.memory.game = digest(repr(words))

    def game_left(self) -> None:
        self._playing = False

    def knows(self, words: Sequence[str]) -> bool:
        return self.memory.game == digest(repr(words))

    @property
    def code(self) -> str:
        return self._code if self._clock() < self._code_ends and self._code_tries < TRIES_A_CODE else ""

    def new_code(self) -> None:
        self._code = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"
        self._code_ends, self._code_tries = self._clock() + CODE_SECONDS, 0

    def drop_code(self) -> None:
        self._code = ""

    def pair(self, code: str, device: str) -> str:
        self._wrong = [(moment, by) for moment, by in self._wrong if self._clock() - moment < 60]
        if sum(by == device for _, by in self._wrong) >= TRIES_A_MINUTE:
            raise Refused("too_many_tries")
        if not self.code or not secrets.compare_digest(digest(code.replace(" ", "")), digest(self.code)):
            self._wrong.append((self._clock(), device))
            self._code_tries += 1
            raise Refused("wrong_code")
        self.drop_code()
        return self.new_key_screen()

    def _issue(self, holders: dict[str, float]) -> str:
        given = secrets.token_urlsafe()
        holders[digest(given)] = time.time()
        self.keep()
        return given
