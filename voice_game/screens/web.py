"""The web server: the pages, their live connection, and the checks that every request passes."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket

from voice_game.screens.network import LOOPBACK

PAGES = Path(__file__).parent / "pages"
# Not left to `mimetypes`, which on Windows asks the registry and may call a module plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = [
    ("Cache-Control", "no-store"),
    (
        "Content-Security-Policy",
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("Cross-Origin-Opener-Policy", "same-origin"),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
]


class WebServer:
    """Serves one listening socket from the running event loop, until it is closed."""

    def __init__(self, listener: socket.socket, live: Callable[[WebSocket], Awaitable[None]], max_bytes: int) -> None:
        self.address, port = listener.getsockname()
        self.url = f"http://{self.address}:{port}/"
        self._names = {self.address, "localhost"} if self.address == LOOPBACK else {self.address}
        files = {f"/{file.name}": file for file in PAGES.iterdir() if file.suffix in _TYPES}
        files |= dict.fromkeys(("/", "/key", "/host"), PAGES / "index.html")
        routes = [WebSocketRoute("/live", live), *(Route(path, partial(_page, file)) for path, file in files.items())]
        self._app = Starlette(routes=routes)
        config = uvicorn.Config(
            self._guarded,
            interface="asgi3",
            http="h11",
            ws="websockets-sansio",
            ws_max_size=max_bytes,
            ws_per_message_deflate=False,
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            date_header=False,
            headers=_HEADERS,
        )
        self._server = uvicorn.Server(config)
        self._serving = asyncio.create_task(self._server.serve([listener]))

    async def close(self) -> None:
        self._server.should_exit = self._server.force_exit = True
        await self._serving
        # A stalled phone would never finish a polite goodbye.
        for connection in list(self._server.server_state.connections):
            connection.transport.abort()
        if tasks := self._server.server_state.tasks:
            await asyncio.wait(tasks, timeout=1)

    async def _guarded(self, scope: Scope, receive: Receive, send: Send) -> None:
        """The Host check stops DNS rebinding, and the Origin check stops other sites open in the same browser."""
        headers, live = Headers(scope=scope), scope["type"] == "websocket"
        host = headers.get("host", "")
        ours = f"http://{host}"
        if host.partition(":")[0] in self._names and headers.get("origin", None if live else ours) == ours:
            await self._app(scope, receive, send)
        elif live:
            await send({"type": "websocket.close"})
        else:
            await Response(status_code=403)(scope, receive, send)


async def _page(file: Path, _: Request) -> Response:
    return Response(file.read_bytes(), media_type=_TYPES[file.suffix])
