"""A robot's side of the HTTP API. It needs only the standard library, so it can be copied to any computer."""

from __future__ import annotations

import base64
import json
import time
import urllib.request
from collections.abc import Iterator, Mapping
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError

Release = dict[str, Any]  # with "action", "trial", "question" and more


class RefusedError(Exception):
    """The server refused a request, for the reason in the message."""


class Robot:
    """`for release in Robot(url):` waits for each Send. Run `release["action"]`, then call `ran` or `failed`.

    A lost connection is tried again for `patience` seconds, and then raises ConnectionError.
    """

    def __init__(
        self, url: str = "http://127.0.0.1:8000", token: str | None = None, patience: float = 60
    ) -> None:
        self.url, self.patience = url.rstrip("/"), patience
        self._headers = {"Content-Type": "application/json"}
        if token:
            self._headers["Authorization"] = f"Bearer {token}"
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))  # no proxy sees the token

    def __iter__(self) -> Iterator[Release]:
        while True:
            if release := self.next():
                yield release

    def next(self, wait: float = 30) -> Release | None:
        """The next released action, or None if there is none within `wait` seconds."""
        return self._post("next", {"wait": wait}, wait + 10)["release"]

    def attach(self, release: Release, content: bytes, media_type: str = "image/png") -> None:
        """Gives the trial an image or a video. Call it before `ran`."""
        encoded = base64.b64encode(content).decode()
        self._post("media", {"trial": release["trial"], "media_type": media_type, "content": encoded})

    def ran(self, release: Release, action: Mapping[str, Any] | None = None) -> bool:
        """`action` holds any values that really ran instead. False if the question has closed meanwhile."""
        return self._report("ran", release, action=dict(action) if action else None)

    def failed(self, release: Release, note: str = "") -> bool:
        """The robot fell, or the action could not be made. False if the question has closed meanwhile."""
        return self._report("failed", release, note=note)

    def _report(self, path: str, release: Release, **more: Any) -> bool:
        reply = self._post(path, {"question": release["question"], "trial": release["trial"], **more})
        return reply.get("kind") != "stale"

    def _post(self, path: str, body: dict[str, Any], timeout: float = 70) -> dict[str, Any]:
        request = urllib.request.Request(f"{self.url}/api/{path}", json.dumps(body).encode(), self._headers)
        deadline = None
        while True:
            try:
                with self._opener.open(request, timeout=timeout) as response:
                    return json.load(response)
            except HTTPError as error:
                with error:
                    refusal = json.load(error)
                if refusal["kind"] == "stale":
                    return refusal
                if error.code != 503:
                    raise RefusedError(refusal["error"]) from None
                cause = refusal["error"]
            except (OSError, HTTPException) as error:
                cause = str(error)
            deadline = deadline or time.monotonic() + self.patience
            if time.monotonic() >= deadline:
                raise ConnectionError(f"cannot reach {self.url}: {cause}")
            time.sleep(0.5)
