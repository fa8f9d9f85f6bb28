"""The screens in the room, and what each of them may see. It all runs on the server's thread."""

import math
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from voice_game.screens import host_view, key_view, network, table_view
from voice_game.screens.messages import Refused
from voice_game.screens.passes import COMING_GAME, Passes
from voice_game.screens.screen import Screen
from voice_game.screens.status import Secrets, Status
from voice_game.screens.web import Site


class Room:
    def __init__(
        self, port: int, passes: Passes, addresses: Callable[[], list[str]], serve: Callable[[socket.socket], Site]
    ) -> None:
        self.passes = passes
        self.screens: set[Screen] = set()
        self.status: Status | None = None
        self.shared: Site | None = None
        # The page that asked for the pairing code, and alone shows it.
        self.inviter: Screen | None = None
        self._port = port
        self._find_addresses = addresses
        self._addresses: list[str] = []
        self._serve = serve
        self._secrets: Secrets | None = None
        self._public: dict[str, Any] = {}
        # The game that the screens show, which can be a moment behind the referee's.
        self._game = COMING_GAME
        # The game that they showed before a restart, until one begins.
        self._game_before: str | None = passes.memory.game

    def show(self, status: Status, secrets: Secrets | None, game: str, texts: dict[str, str]) -> None:
        self.status, self._secrets = status, secrets
        self._public = {"texts": texts, "table": table_view.view(status)}
        if game not in (self._game, COMING_GAME):
            self._begin(game)
        self._game = game
        self.refresh()

    def refresh(self) -> None:
        for screen in self.screens:
            screen.stale.set()

    def trusts(self, key_pass: str) -> bool:
        """Whether that key screen is known to be with this deal's spymasters."""
        return self.passes.trusts(key_pass, self._game)

    def speaks_for_table(self, screen: Screen) -> bool:
        """Any phone may be a former spymaster's, whichever page it shows."""
        doubted = self.passes.doubted(self._game)
        return screen.host or (screen.local and doubted.isdisjoint((screen.key_pass, screen.stored_pass)))

    def parts_for(self, screen: Screen) -> dict[str, Any]:
        if self.status is None:
            return {}
        code = self.passes.code if screen is self.inviter else ""
        base = self.shared.url if self.shared else f"http://{network.LOOPBACK}:{self._port}/"
        return {
            **self._public,
            # Only tells that the hourglass was turned: the page is sent `sand()` in its place.
            "sand": self.status.hourglass,
            "key": key_view.view(self.status, self._secrets, self._opened_for(screen)),
            "room": {
                "key_screens": len(self.passes.memory.key_screens),
                "open": sum(self._opened_for(other) == self.status.deal_number for other in self.screens),
                "asking": bool(self.passes.doubted(self._game)),
                "shared": network.link(self.shared.url) if self.shared else None,
            },
            "you": {
                "host": screen.host,
                "may_claim": screen.local and self.passes.vacant,
                "paired": screen.key_pass in self.passes.memory.key_screens,
                "trusted": self.trusts(screen.key_pass),
                "for_table": self.speaks_for_table(screen),
                "invitation": {"code": code, **network.link(f"{base}key#code={code}")} if code else None,
                "code_used": screen is self.inviter and self.passes.code_used,
                "addresses": self._addresses if screen.host else [],
            },
            "setup": host_view.view(self.status) if screen.host else None,
        }

    def sand(self) -> int:
        """Whole seconds left in the hourglass."""
        hourglass = self.status.hourglass if self.status else None
        return max(0, math.ceil(hourglass.ends - time.monotonic())) if hourglass else 0

    def passes_changed(self) -> None:
        self.passes.keep()
        self.refresh()

    def share(self, address: str) -> None:
        """Also listen at that address of this computer's, or at the likeliest one."""
        if self.shared:
            return
        self._addresses = self._find_addresses()
        if not self._addresses or address not in ("", *self._addresses):
            raise Refused("no_network")
        try:
            self.shared = self._serve(socket.create_server((address or self._addresses[0], self._port)))
        except OSError:
            raise Refused("cannot_share") from None
        self.passes.memory.shared = self.shared.address
        self.passes.keep()

    def unshare(self) -> Awaitable[None] | None:
        site, self.shared = self.shared, None
        self.passes.memory.shared = ""
        self.passes.keep()
        return site.close() if site else None

    def _opened_for(self, screen: Screen) -> int | None:
        return screen.opened_for if self.trusts(screen.key_pass) else None

    def _begin(self, game: str) -> None:
        memory = self.passes.memory
        resumed, self._game_before = game == self._game_before, None
        # The host shared this very game, so its phones may come back. Any other game starts on loopback alone.
        if resumed and memory.shared:
            with suppress(Refused):
                self.share(memory.shared)
        memory.shared = self.shared.address if self.shared else ""
        if memory.key_screens or memory.hosts:
            self.passes.keep()
