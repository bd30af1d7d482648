"""What the study has found. None of it holds up a question."""

import io
from typing import Annotated, Literal

import segno
from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.concurrency import run_in_threadpool

from polar.web.context import BYTES, Here, Links
from polar.web.history import History, history
from polar.web.media import media_response
from polar.web.standing import Standing

Plot = Literal["effects", "landscape", "importance", "progress", "ratings", "coverage", "predictions"]

router = APIRouter(prefix="/api", tags=["results"])
_DOWNLOAD = {"Content-Disposition": "attachment"}


@router.get("/history")
def get_history(site: Here, last: Annotated[int, Query(ge=1, le=100_000)] = 20) -> History:
    """The latest trials with their answers and notes, and the scores of validation."""
    return history(site.desk.study, last)


@router.get("/status")
async def status(site: Here) -> Standing:
    """The best action, how sure it is, and whether to stop."""
    found = Standing.model_validate_json(await site.analyst.make(site.desk.study, "status"))
    return found.model_copy(update={"picture": site.draw is not None})


@router.get("/status/picture", response_class=Response, responses=BYTES)
async def best_picture(site: Here) -> Response:
    """The best action as a PNG, if the server was given a way to draw actions."""
    if site.draw is None:
        raise HTTPException(404, "this server cannot draw actions")
    return Response(await run_in_threadpool(site.draw, (await status(site)).best), media_type="image/png")


@router.get("/plots/{name}", response_class=Response, responses=BYTES)
async def plot(site: Here, name: Plot, dark: bool = False) -> Response:
    """A plot as a PNG."""
    return Response(await site.analyst.make(site.desk.study, "plot", name, dark), media_type="image/png")


@router.get("/report", response_class=Response, responses=BYTES)
async def report(site: Here) -> Response:
    """The report as one HTML file."""
    return Response(await site.analyst.make(site.desk.study, "report"), 200, _DOWNLOAD, "text/html")


@router.get("/export/{suffix}", response_class=Response, responses=BYTES)
async def export(site: Here, suffix: Literal["csv", "xlsx", "json", "mat", "polar"]) -> Response:
    """The data, or a copy of the study file."""
    content = await site.analyst.make(site.desk.study, "export", suffix)
    return Response(content, 200, _DOWNLOAD, "application/octet-stream")


@router.get("/media/{trial}", response_class=Response, responses=BYTES)
def media(site: Here, trial: int) -> Response:
    """A trial's image or video."""
    return media_response(site.desk.study, trial)


@router.get("/links")
async def links(site: Here) -> Links:
    """The addresses of the two pages, with their tokens."""
    return site.links


@router.get("/links/qr", response_class=Response, responses=BYTES)
def participant_qr_code(site: Here) -> Response:
    """The participant's link as a PNG."""
    picture = io.BytesIO()
    segno.make_qr(site.links.participant).save(picture, kind="png", scale=8)
    return Response(picture.getvalue(), media_type="image/png")
