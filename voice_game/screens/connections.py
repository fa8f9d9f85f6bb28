"""The open pages, and what each of them is sent. It all runs on the server's thread."""

import asyncio
import json
import math
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from voice_game.language.script import Script
from voice_game.screens import host_view, key_view, network, table_view
from voice_game.screens.messages import Refused
from voice_game.screens.pairing import COMING_GAME, Pairing
from voice_game.screens.status import Secrets, Status
from voice_game.screens.web import WebServer


@dataclass(eq=False)
class Connection:
    socket: WebSocket
    device: str
    # It came in by the loopback address, so it runs on this computer.
    local: bool
    host: bool = False
    # The digest of its key screen's token, if it showed one.
    key_token: str = ""
    # That of the token which its browser keeps for the key page. It gives no power.
    stored_token: str = ""
    # The deal for which it confirmed that it faces the spymasters.
    opened_for: int | None = None
    # Requests that the referee has not yet answered.
    waiting: int = 0
    # It has asked for a sign that the connection is alive.
    pulsed: bool = False
    replies: list[dict[str, Any]] = field(default_factory=list)
    stale: asyncio.Event = field(default_factory=asyncio.Event)

    def reply(self, number: object, **fields: str) -> None:
        if type(number) is int:
            self.replies.append({"id": number, **fields})
        self.stale.set()


class Connections:
    def __init__(
        self, port: int, addresses: Callable[[], list[str]], serve: Callable[[socket.socket], WebServer]
    ) -> None:
        self.pairing = Pairing(port)
        self.open: set[Connection] = set()
        self.status: Status | None = None
        self.shared: WebServer | None = None
        # The page that asked for the pairing code, and alone shows it.
        self.inviter: Connection | None = None
        self._port = port
        self._find_addresses = addresses
        self._addresses: list[str] = []
        self._serve = serve
        self._secrets: Secrets | None = None
        self._public: dict[str, Any] = {}
        # The game that the screens show, which can be a moment behind the referee's.
        self._game = COMING_GAME
        # The game that they showed before a restart, until one begins.
        self._game_before: str | None = self.pairing.saved.game

    def show(self, status: Status, secrets: Secrets | None, game: str, texts: dict[str, str]) -> None:
        laying_out = status.stage == "layout" and not (self.status and self.status.stage == "layout")
        self.status, self._secrets = status, secrets
        self._public = {"texts": texts, "table": table_view.view(status)}
        if laying_out or game not in (self._game, COMING_GAME):
            self._begin(game)
        self._game = game
        self.refresh()

    def refresh(self) -> None:
        for page in self.open:
            page.stale.set()

    def trusts(self, key_token: str) -> bool:
        """Whether that key screen is known to be with this deal's spymasters."""
        return self.pairing.trusts(key_token, self._game)

    def speaks_for_table(self, page: Connection) -> bool:
        """Any phone may be a former spymaster's, whichever page it shows."""
        doubted = self.pairing.doubted(self._game)
        return page.host or (page.local and doubted.isdisjoint((page.key_token, page.stored_token)))

    async def send_changes(self, page: Connection) -> None:
        """A slow page waits here alone, and then skips to the latest state."""
        sent: dict[str, Any] = {}
        with suppress(WebSocketDisconnect, RuntimeError):
            while await page.stale.wait():
                page.stale.clear()
                parts = self._parts_for(page)
                news = {name: part for name, part in parts.items() if name not in sent or sent[name] != part}
                sent = parts
                if hourglass := news.get("sand"):
                    news["sand"] = max(0, math.ceil(hourglass.ends - time.monotonic()))
                if page.replies:
                    news["replies"], page.replies = page.replies, []
                if news or page.pulsed:
                    page.pulsed = False
                    await page.socket.send_text(json.dumps(news, separators=(",", ":")))

    def _parts_for(self, page: Connection) -> dict[str, Any]:
        if self.status is None:
            return {}
        code = self.pairing.code if page is self.inviter else ""
        asking = bool(self.pairing.doubted(self._game))
        base = self.shared.url if self.shared else f"http://{network.LOOPBACK}:{self._port}/"
        return {
            **self._public,
            # Only tells that the hourglass was turned: the page is sent the seconds left in its place.
            "sand": self.status.hourglass,
            "key": key_view.view(self.status, self._secrets, self._opened_for(page)),
            "room": {
                "key_screens": len(self.pairing.saved.key_screens),
                "connected": any(self.trusts(other.key_token) for other in self.open),
                "open": sum(self._opened_for(other) == self.status.deal_number for other in self.open),
                "asking": asking,
                "asking_aloud": asking and _asks_about_spymasters(self.status),
                "shared": network.link(self.shared.url) if self.shared else None,
            },
            "you": {
                "host": page.host,
                "may_claim": page.local and self.pairing.no_host_yet,
                "paired": page.key_token in self.pairing.saved.key_screens,
                "trusted": self.trusts(page.key_token),
                "for_table": self.speaks_for_table(page),
                "invitation": {"code": code, **network.link(f"{base}key#code={code}")} if code else None,
                "code_used": page is self.inviter and self.pairing.code_used,
                "addresses": self._addresses if page.host else [],
            },
            "setup": host_view.view(self.status) if page.host else None,
        }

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
        self.pairing.saved.shared, self.pairing.saved.shared_early = self.shared.address, self._game == COMING_GAME
        self.pairing.save()

    async def unshare(self) -> None:
        server, self.shared = self.shared, None
        self.pairing.saved.shared = ""
        self.pairing.save()
        if server:
            await server.close()

    def _opened_for(self, page: Connection) -> int | None:
        return page.opened_for if self.trusts(page.key_token) else None

    def _begin(self, game: str) -> None:
        saved = self.pairing.saved
        resumed = self._game_before is not None and (game == self._game_before or saved.shared_early)
        # The host shared this very game, so its phones may come back. Any other game starts on loopback alone.
        if resumed and saved.shared:
            with suppress(Refused):
                self.share(saved.shared)
        if game == COMING_GAME and not self.shared:
            # The host may yet go back, and resume the game that was shared.
            return
        self._game_before = None
        saved.shared, saved.shared_early = self.shared.address if self.shared else "", game == COMING_GAME
        if saved.key_screens or saved.hosts:
            self.pairing.save()


def _asks_about_spymasters(status: Status) -> bool:
    """Another question can be the prompt while they are in doubt, and any page may answer that one."""
    if not (status.table and status.prompt):
        return False
    return status.prompt == Script(status.pack, status.table.mode, len(status.table.log)).line("ask_spymasters")
