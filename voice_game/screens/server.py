"""The screens, as the referee sees them: a server on its own thread, to publish to."""

import asyncio
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from voice_game.language.texts import texts
from voice_game.screens import messages, network
from voice_game.screens.connections import Connections
from voice_game.screens.pairing import COMING_GAME
from voice_game.screens.requests import CheckClue, Requests, Send
from voice_game.screens.status import Secrets, Status
from voice_game.screens.table_view import table_in_play
from voice_game.screens.web import WebServer


class Screens:
    """A context manager. `send` and `announce` are called on the server's thread, and must not block."""

    def __init__(
        self,
        port: int,
        send: Send,
        check_clue: CheckClue,
        announce: Callable[[str], None],
        addresses: Callable[[], list[str]] = network.home_addresses,
    ) -> None:
        self._listener = network.listen_locally(port)
        self.port: int = self._listener.getsockname()[1]
        # The table screen. It gives no power over the key, so it may be printed.
        self.url = f"http://{network.LOOPBACK}:{self.port}/"
        self._connections = Connections(self.port, addresses, self._serve_guests)
        self._requests = Requests(self._connections, send, check_clue, announce)
        # The game that the referee last published or asked about. Only its thread uses this.
        self._game = COMING_GAME
        self._loop = asyncio.new_event_loop()
        self._stop = asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="screens", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._soon(self._stop.set)
        self._thread.join(timeout=3)

    @property
    def host_url(self) -> str:
        """A new address each time, which makes a host of the first page to open it. Never print it."""
        return f"{self.url}host#ticket={self._connections.pairing.ticket()}"

    def in_doubt(self, game_id: str) -> bool:
        """Whether a key screen waits for the table's word on this game, which may not be published yet."""
        self._game = game_id or COMING_GAME
        return bool(self._connections.pairing.doubted(self._game))

    def publish(self, status: Status, secrets: Secrets | None) -> None:
        """Show this state on every screen. It never blocks."""
        # Read on the caller's thread, so that a fault in a user's pack is reported.
        wording = texts(status.pack) | {"code": status.pack.code}
        self._game = game = secrets.game_id if secrets and table_in_play(status) else COMING_GAME
        self._connections.pairing.turn_to(game)
        self._soon(lambda: self._connections.show(status, secrets, game, wording))

    def settle_spymasters(self, same: bool) -> None:
        """Take the table's answer for the game last published or asked about. No unpairs the screens in doubt."""
        self._connections.pairing.settle(self._game, same)
        self._soon(self._connections.pairing.save)
        self._soon(self._connections.refresh)

    def _soon(self, work: Callable[[], None]) -> None:
        with suppress(RuntimeError):  # The server has stopped.
            self._loop.call_soon_threadsafe(work)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        local = WebServer(self._listener, self._requests.serve, messages.MAX_HOST_BYTES)
        await self._stop.wait()
        await asyncio.gather(*(server.close() for server in (local, self._connections.shared) if server))

    def _serve_guests(self, listener: socket.socket) -> WebServer:
        return WebServer(listener, self._requests.serve, messages.MAX_MESSAGE_BYTES)
