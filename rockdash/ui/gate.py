"""What every request passes before Streamlit sees it."""

import base64
import os
import secrets
from contextlib import suppress
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rockdash.ui.server import LOOPBACK

# The browser itself then refuses any request to another host, whatever a page might contain.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'"
_COOKIE = "rockdash"


def is_local() -> bool:
    """Whether only this computer can reach the server."""
    return st.get_option("server.address") in LOOPBACK


def _needs_password() -> bool:
    return bool(os.environ.get("ROCKDASH_PASSWORD")) or not is_local()


class Gate:
    """Turns away other sites' pages and, beyond loopback or when one is set, anyone without the password."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.token = secrets.token_hex(16)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        if refusal := self._refusal(HTTPConnection(scope)):
            await (refusal(scope, receive, send) if scope["type"] == "http" else send({"type": "websocket.close"}))
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = _POLICY
                if headers.get("Content-Type", "").startswith("text/html"):
                    headers["Link"] = "</rockdash/plotly.min.js>; rel=preload; as=script"
                if _needs_password():  # not every browser repeats the password on a WebSocket
                    headers.append("Set-Cookie", f"{_COOKIE}={self.token}; HttpOnly; SameSite=Strict; Path=/")
            await send(message)

        await self.app(scope, receive, send_with_headers)

    def _refusal(self, request: HTTPConnection) -> PlainTextResponse | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        try:
            # Streamlit would ask an outside service for this machine's address to judge a foreign origin.
            foreign = origin is not None and urlsplit(origin).netloc != host
            foreign |= is_local() and urlsplit(f"//{host}").hostname not in LOOPBACK
        except ValueError:
            foreign = True
        if foreign:
            return PlainTextResponse("rockdash answers only its own pages.", 403)
        if not _needs_password() or self._knows_password(request):
            return None
        challenge = {"WWW-Authenticate": 'Basic realm="rockdash", charset="UTF-8"'}
        return PlainTextResponse("rockdash needs its password; the user name does not matter.", 401, challenge)

    def _knows_password(self, request: HTTPConnection) -> bool:
        if secrets.compare_digest(request.cookies.get(_COOKIE, "").encode(), self.token.encode()):
            return True
        password = os.environ.get("ROCKDASH_PASSWORD", "").encode()
        with suppress(ValueError):
            given = base64.b64decode(request.headers.get("authorization", "").removeprefix("Basic "))
            return bool(password) and secrets.compare_digest(given.partition(b":")[2], password)
        return False
