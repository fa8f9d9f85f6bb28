"""One open page, and the sending of what it has not yet seen."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect


@dataclass(eq=False)
class Screen:
    socket: WebSocket
    device: str
    # It came in by the loopback address, so it runs on this computer.
    local: bool
    host: bool = False
    # The digest of its key screen's pass, if it showed one.
    key_pass: str = ""
    # That of the pass which its browser keeps for the key page. It gives no power.
    stored_pass: str = ""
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

    def pulse(self) -> None:
        self.pulsed = True
        self.stale.set()

    async def keep_up(self, parts_for: Callable[["Screen"], dict[str, Any]], sand: Callable[[], int]) -> None:
        """Send the parts that changed. A slow page waits here alone, and then skips to the latest state."""
        sent: dict[str, Any] = {}
        with suppress(WebSocketDisconnect, RuntimeError):
            while True:
                await self.stale.wait()
                self.stale.clear()
                parts = parts_for(self)
                news = {name: part for name, part in parts.items() if name not in sent or sent[name] != part}
                sent = parts
                if news.get("sand"):
                    news["sand"] = sand()
                if self.replies:
                    news["replies"], self.replies = self.replies, []
                if news or self.pulsed:
                    self.pulsed = False
                    await self.socket.send_text(json.dumps(news, separators=(",", ":")))
