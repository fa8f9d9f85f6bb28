"""What a page may ask for. Its role comes from the passes that it showed, never from what it says of itself."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress

from starlette.websockets import WebSocket

from voice_game.dialogue.signals import Tap, Typed
from voice_game.game.seats import Device, Role, Source
from voice_game.screens import messages, setup_messages
from voice_game.screens.messages import Message, Refused, line, value
from voice_game.screens.network import LOOPBACK
from voice_game.screens.passes import CODE_SECONDS, digest
from voice_game.screens.room import Room
from voice_game.screens.screen import Screen
from voice_game.screens.status import Setup
from voice_game.screens.table_view import table_in_play

# Far more than a party needs, so that only a runaway page meets them.
MAX_SCREENS_A_DEVICE = 64
MAX_WAITING = 16
MAX_UNREAD_REPLIES = 256

Send = Callable[[Tap | Typed | Setup], Future[str]]
CheckClue = Callable[[str], tuple[str, str]]


class Desk:
    def __init__(self, room: Room, send: Send, check_clue: CheckClue, announce: Callable[[str], None]) -> None:
        self._room = room
        self._passes = room.passes
        self._send = send
        self._check_clue = check_clue
        self._announce = announce

    async def attend(self, socket: WebSocket) -> None:
        screen = Screen(socket, socket.client.host if socket.client else "", socket.scope["server"][0] == LOOPBACK)
        if sum(other.device == screen.device for other in self._room.screens) >= MAX_SCREENS_A_DEVICE:
            await socket.close()
            return
        await socket.accept()
        sending = asyncio.create_task(screen.keep_up(self._room.parts_for, self._room.sand))
        try:
            while (frame := (await socket.receive()).get("text")) is not None:
                too_long = len(frame) > messages.MAX_BYTES and not screen.host
                if too_long or len(screen.replies) > MAX_UNREAD_REPLIES:
                    break
                self._room.screens.add(screen)
                await self._take(screen, frame)
        finally:
            sending.cancel()
            self._room.screens.discard(screen)
            self._room.refresh()

    async def _take(self, screen: Screen, frame: str) -> None:
        message: Message = {}
        try:
            message = messages.read(frame)
            reply = await self._answer(screen, message)
        except Refused as refusal:
            reply = {"refused": str(refusal)}
        if reply is not None:
            screen.reply(message.get("id"), **reply)
            self._room.refresh()

    async def _answer(self, screen: Screen, message: Message) -> dict[str, str] | None:
        """Return the reply's fields, or None where the reply comes later or never."""
        room, trusted = self._room, self._room.trusts(screen.key_pass)
        match value(message, "do", str):
            case "pulse":
                screen.pulse()
                return None
            case "enter":
                return self._enter(screen, message)
            case "tap":
                role = Role.SPYMASTER if trusted else Role.OPERATIVE
                source = Source(Device.SCREEN, role, room.speaks_for_table(screen))
                self._forward(screen, message, messages.tap(message, source))
                return None
            case "pair" if trusted:
                # A double tap, or a code scanned twice.
                pass
            case "pair":
                given = self._passes.pair(line(message, "code"), screen.device, screen.key_pass)
                screen.key_pass, screen.opened_for = digest(given), None
                return self._paired(given)
            case "claim" if screen.local and self._passes.vacant:
                screen.host = True
                return {"host": self._passes.new_host()}
            case "open" if trusted and room.status and value(message, "deal", int) == room.status.deal_number:
                screen.opened_for = room.status.deal_number
            case "hide":
                screen.opened_for = None
            case "revoke" if screen.host or trusted:
                self._passes.revoke_key_screens()
            case "check" if trusted and room.status and table_in_play(room.status):
                return await self._check(messages.sayable(message))
            case "invite" if screen.host or trusted:
                self._passes.new_code("" if screen.host else screen.key_pass)
                room.inviter = screen
                asyncio.get_running_loop().call_later(CODE_SECONDS + 0.1, room.refresh)
            case "uninvite":
                if screen is room.inviter:
                    self._passes.drop_code()
            case "setup" if screen.host:
                self._forward(screen, message, setup_messages.setup(message))
                return None
            case "key_here" if screen.host:
                held = digest(line(message, "key"))
                return {} if room.trusts(held) else self._paired(self._passes.new_key_screen(held))
            case "share" if screen.host:
                room.share(line(message, "address"))
            case "unshare" if screen.host:
                if closing := room.unshare():
                    await closing
            case _:
                raise Refused("not_allowed")
        return {}

    def _enter(self, screen: Screen, message: Message) -> dict[str, str]:
        screen.key_pass, screen.opened_for = digest(line(message, "key")), None
        screen.stored_pass = digest(line(message, "stored"))
        if not screen.local:
            return {}
        redeemed = self._passes.redeem(line(message, "ticket"))
        if digest(line(message, "host")) in self._passes.memory.hosts:
            screen.host, self._passes.vacant = True, False
        elif redeemed:
            screen.host = True
            return {"host": self._passes.new_host()}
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

    def _forward(self, screen: Screen, message: Message, request: Tap | Typed | Setup) -> None:
        """The page is not kept waiting for the referee, since its next request may be to hide the key."""
        if screen.waiting >= MAX_WAITING:
            raise Refused("busy")
        loop, number = asyncio.get_running_loop(), message.get("id")

        def reply(done: Future[str]) -> None:
            screen.waiting -= 1
            if done.cancelled() or done.exception():
                screen.reply(number, refused="failed")
            else:
                screen.reply(number, message=done.result())

        def hand_over(done: Future[str]) -> None:
            with suppress(RuntimeError):  # The server has stopped.
                loop.call_soon_threadsafe(reply, done)

        screen.waiting += 1
        self._send(request).add_done_callback(hand_over)
