"""What a page may ask for. Its role comes from the tokens that it showed, never from what it says of itself."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from starlette.websockets import WebSocket

from voice_game.dialogue.signals import Tap, Typed
from voice_game.game.seats import Device, Role, Source
from voice_game.screens import messages
from voice_game.screens.connections import Connection, Connections
from voice_game.screens.messages import Check, Enter, KeyHere, Open, Pair, Refused, Share, line, read
from voice_game.screens.network import LOOPBACK
from voice_game.screens.pairing import CODE_SECONDS, digest
from voice_game.screens.status import Setup
from voice_game.screens.table_view import table_in_play

# Far more than a party needs, so that only a runaway page meets them.
MAX_SCREENS_A_DEVICE = 64
MAX_WAITING = 16
MAX_UNREAD_REPLIES = 256

Send = Callable[[Tap | Typed | Setup], Future[str]]
CheckClue = Callable[[str], tuple[str, str]]


class Requests:
    def __init__(
        self, connections: Connections, send: Send, check_clue: CheckClue, announce: Callable[[str], None]
    ) -> None:
        self._connections = connections
        self._pairing = connections.pairing
        self._send = send
        self._check_clue = check_clue
        self._announce = announce

    async def serve(self, socket: WebSocket) -> None:
        page = Connection(socket, socket.client.host if socket.client else "", socket.scope["server"][0] == LOOPBACK)
        if sum(other.device == page.device for other in self._connections.open) >= MAX_SCREENS_A_DEVICE:
            await socket.close()
            return
        await socket.accept()
        sending = asyncio.create_task(self._connections.send_changes(page))
        try:
            while (frame := (await socket.receive()).get("text")) is not None:
                too_long = len(frame) > messages.MAX_MESSAGE_BYTES and not page.host
                if too_long or len(page.replies) > MAX_UNREAD_REPLIES:
                    break
                self._connections.open.add(page)
                await self._take(page, frame)
        finally:
            sending.cancel()
            self._connections.open.discard(page)
            self._connections.refresh()

    async def _take(self, page: Connection, frame: str) -> None:
        message: dict[str, Any] = {}
        try:
            message = messages.parse(frame)
            reply = await self._answer(page, message)
        except Refused as refusal:
            reply = {"refused": str(refusal)}
        if reply is not None:
            page.reply(message.get("id"), **reply)
            self._connections.refresh()

    async def _answer(self, page: Connection, message: dict[str, Any]) -> dict[str, str] | None:
        """Return the reply's fields, or None where the reply comes later or never. Permission is checked first."""
        connections, status = self._connections, self._connections.status
        trusted = connections.trusts(page.key_token)
        match read(message.get("do"), str):
            case "pulse":
                page.pulsed = True
                page.stale.set()
                return None
            case "enter":
                return self._enter(page, read(message, Enter))
            case "tap":
                role = Role.SPYMASTER if trusted else Role.OPERATIVE
                source = Source(Device.SCREEN, role, connections.speaks_for_table(page))
                self._forward(page, message.get("id"), read(message, messages.Tap).signal(source))
                return None
            case "pair" if trusted:
                # A double tap, or a code scanned twice.
                pass
            case "pair":
                given = self._pairing.pair(line(read(message, Pair).code), page.device, page.key_token)
                page.key_token, page.opened_for = digest(given), None
                return self._paired(given)
            case "claim" if page.local and self._pairing.no_host_yet:
                page.host = True
                return {"host": self._pairing.new_host()}
            case "open" if trusted and status and read(message, Open).deal == status.deal_number:
                page.opened_for = status.deal_number
            case "hide":
                page.opened_for = None
            case "revoke" if page.host or trusted:
                self._pairing.revoke_key_screens()
            case "check" if trusted and status and table_in_play(status):
                return await self._check(messages.sayable(read(message, Check).text))
            case "invite" if page.host or trusted:
                self._pairing.new_code("" if page.host else page.key_token)
                connections.inviter = page
                asyncio.get_running_loop().call_later(CODE_SECONDS + 0.1, connections.refresh)
            case "uninvite":
                if page is connections.inviter:
                    self._pairing.drop_code()
            case "setup" if page.host:
                self._forward(page, message.get("id"), read(message, messages.Setup).checked())
                return None
            case "key_here" if page.host:
                held = digest(line(read(message, KeyHere).key))
                return {} if connections.trusts(held) else self._paired(self._pairing.new_key_screen(held))
            case "share" if page.host:
                connections.share(line(read(message, Share).address))
            case "unshare" if page.host:
                await connections.unshare()
            case _:
                raise Refused("not_allowed")
        return {}

    def _enter(self, page: Connection, shown: Enter) -> dict[str, str]:
        page.key_token, page.opened_for = digest(line(shown.key)), None
        page.stored_token = digest(line(shown.stored))
        if not page.local:
            return {}
        redeemed = self._pairing.redeem(line(shown.ticket))
        if digest(line(shown.host)) in self._pairing.saved.hosts:
            page.host, self._pairing.no_host_yet = True, False
        elif redeemed:
            page.host = True
            return {"host": self._pairing.new_host()}
        return {}

    async def _check(self, clue: str) -> dict[str, str]:
        try:
            verdict, explanation = await asyncio.to_thread(self._check_clue, clue)
        except Exception:  # A traceback in the terminal could show the private clue.
            raise Refused("failed") from None
        return {"verdict": verdict, "explanation": explanation}

    def _paired(self, given: str) -> dict[str, str]:
        self._announce("key_screen_paired")
        return {"key": given}

    def _forward(self, page: Connection, number: object, request: Tap | Typed | Setup) -> None:
        """The page is not kept waiting for the referee, since its next request may be to hide the key."""
        if page.waiting >= MAX_WAITING:
            raise Refused("busy")
        loop = asyncio.get_running_loop()

        def reply(done: Future[str]) -> None:
            page.waiting -= 1
            if done.cancelled() or done.exception():
                page.reply(number, refused="failed")
            else:
                page.reply(number, message=done.result())

        def hand_over(done: Future[str]) -> None:
            with suppress(RuntimeError):  # The server has stopped.
                loop.call_soon_threadsafe(reply, done)

        page.waiting += 1
        self._send(request).add_done_callback(hand_over)
