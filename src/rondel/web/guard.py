"""Answer only the studio's own page, on this machine, with the key that was printed, and to a bounded size."""

import re
from collections.abc import Sequence
from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 4 * 2**20
HEADERS = {
    # Verovio's scores carry their own styles and font.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self'; "
    "style-src 'self' 'unsafe-inline'; font-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, keys: Sequence[str]) -> None:
        self._app, self._keys = app, keys

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = scope["type"] == "http" and _refusal(Headers(scope=scope), scope["path"], self._keys)
        await (JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self._app)(scope, receive, with_headers)


def _refusal(headers: Headers, path: str, keys: Sequence[str]) -> tuple[int, str] | None:
    """Another site's page may reach this port under its own name, or send to it unasked."""
    host = headers.get("host", "")
    if not re.fullmatch(r"(127\.0\.0\.1|localhost)(:\d+)?", host.lower()):
        return 403, "the studio answers only as 127.0.0.1 or localhost"
    foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none") and path != "/"
    if foreign or headers.get("origin", f"http://{host}") != f"http://{host}":
        return 403, "the studio answers only its own page"
    shown = headers.get("authorization", "").removeprefix("Bearer ").encode()
    if path.startswith("/api") and not any(compare_digest(shown, key.encode()) for key in keys):
        return 401, "this page does not have the studio's key. Open the address that `rondel studio` printed"
    if "transfer-encoding" in headers:
        return 411, "a request must state its length"
    if int(headers.get("content-length", 0)) > MAX_BODY:
        return 413, f"the studio takes at most {MAX_BODY >> 20} MB"
    return None
