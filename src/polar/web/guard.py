"""Checks each request before its body is read."""

import asyncio
import re
from contextlib import suppress

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from polar import limits
from polar.web.access import Access
from polar.web.refusals import http_refusal

_HOST = re.compile(r"(?:\[([^\]]+)\]|([^:]+))(?::\d+)?")
_PUBLIC = re.compile(r"/(participant|openapi\.json|static/[\w./-]+)?")  # the same for every study
_PARTICIPANT = re.compile(r"/api/participant/(state|answer|media/\d+)")
_UPLOAD_BYTES = limits.MEDIA_BYTES * 4 // 3 + 1000  # as Base64
_DISCARD_SECONDS = 10
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; media-src blob:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        limit, received = _UPLOAD_BYTES if scope["path"] == "/api/media" else limits.REQUEST_BYTES, 0

        def check_size(size: int) -> None:
            if size > limit:
                raise HTTPException(
                    413,
                    f"a request may have at most {limits.REQUEST_BYTES // 10**6} MB, "
                    f"and an image or video {limits.MEDIA_BYTES // 10**6} MB",
                )

        async def counted() -> Message:  # a chunked body states no length
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            check_size(received)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        try:
            self._check(scope["method"], scope["path"], headers)
            check_size(int(headers.get("content-length", 0)))
        except HTTPException as error:
            await _turn_away(error, receive, with_headers)
        else:
            await self.app(scope, counted, with_headers)

    def _check(self, method: str, path: str, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        name = _HOST.fullmatch(host)
        if not name or not self.access.answers_to(name[1] or name[2]):
            raise HTTPException(403, f"this server does not answer to the host {host!r}; use its address")
        if headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            raise HTTPException(403, "requests from other sites are refused")
        if not _PUBLIC.fullmatch(path):
            if headers.get("sec-fetch-site") in ("cross-site", "same-site"):
                raise HTTPException(403, "requests from other sites are refused")
            role = self.access.role(headers.get("authorization", ""))
            if role is None:
                challenge = {"WWW-Authenticate": "Bearer"}
                raise HTTPException(
                    401, "this needs a token; use the link that the server printed", challenge
                )
            if role == "participant" and not _PARTICIPANT.fullmatch(path):
                raise HTTPException(403, "the participant's link can only see and answer the open question")
        if (
            method == "POST"
            and headers.get("content-type", "").split(";")[0].strip().lower() != "application/json"
        ):
            raise HTTPException(415, "send JSON, with Content-Type: application/json")


async def _turn_away(error: HTTPException, receive: Receive, send: Send) -> None:
    """Answers at once, then discards the body: a client that is cut off while sending sees only a reset."""
    refusal = http_refusal(error)
    await send({"type": "http.response.start", "status": refusal.status_code, "headers": refusal.raw_headers})
    await send({"type": "http.response.body", "body": refusal.body, "more_body": True})
    with suppress(TimeoutError):
        async with asyncio.timeout(_DISCARD_SECONDS):
            while (await receive()).get("more_body"):
                pass
    await send({"type": "http.response.body"})
