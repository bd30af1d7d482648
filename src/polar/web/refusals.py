"""Every refusal has one shape, and names its cause."""

import json
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from polar.errors import FileError, LimitError, PolarError, SafetyError, StaleQuestionError, StateError
from polar.web.views import OperatorView, ParticipantView

_KINDS = (
    (StaleQuestionError, 409, "stale"),
    (StateError, 409, "state"),
    (SafetyError, 409, "safety"),
    (LimitError, 413, "limit"),
    (FileError, 503, "file"),
    (PolarError, 422, "input"),
)


class Refusal(BaseModel):
    error: str = Field(description="The cause, in one sentence. Nothing was changed.")
    kind: str = Field(description="stale, state, safety, limit, file, input or request")
    state: OperatorView | ParticipantView | None = Field(
        default=None, description="The current state, with a 409."
    )


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    code: {"model": Refusal, "description": text}
    for code, text in {
        400: "The body is not JSON",
        401: "The token is missing or wrong",
        403: "The host, the origin or the token's role is not allowed",
        404: "There is no such thing",
        409: "Stale, out of turn or unsafe",
        413: "Past a limit",
        415: "The content type is not JSON",
        422: "A field is wrong",
        503: "The study's file cannot be read or written",
    }.items()
}


def http_refusal(error: HTTPException) -> Response:
    response = _response(error.status_code, str(error.detail), "request")
    response.headers.update(error.headers or {})
    return response


async def refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return http_refusal(error)
    if isinstance(error, RequestValidationError):
        first = min(error.errors(), key=lambda mistake: mistake["type"] != "extra_forbidden")
        where = ".".join(map(str, first["loc"][1:])) if first["type"] != "json_invalid" else ""
        return _response(422, f"{where or 'the body'}: {first['msg']}", "input")
    code, kind = next((code, kind) for cause, code, kind in _KINDS if isinstance(error, cause))
    desk = request.app.state.site.desk
    feed = desk.participant if request.scope["path"].startswith("/api/participant/") else desk.operator
    return _response(code, str(error), kind, feed.view.model_dump(mode="json") if code == 409 else None)


def _response(code: int, error: str, kind: str, state: object = None) -> Response:
    body = json.dumps({"error": error[:2000], "kind": kind, "state": state})
    return Response(body, code, media_type="application/json")
