"""What a robot calls."""

import time

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from polar.web import messages
from polar.web.context import Here
from polar.web.dispatch import Release
from polar.web.media import decoded
from polar.web.views import OperatorView

router = APIRouter(prefix="/api", tags=["robot"])


class Collected(BaseModel):
    release: Release | None


@router.post("/next")
async def next_release(site: Here, message: messages.Next, request: Request) -> Collected:
    """Waits for Send. Each release is handed out once; with --auto, until it is reported on."""
    desk, deadline = site.desk, time.monotonic() + message.wait
    with desk.robot.listening():
        # A client that has gone must not take the release with it.
        while not await request.is_disconnected():
            version = desk.operator.view.version
            if desk.operator.closed:
                raise HTTPException(503, "the server is stopping")
            if desk.robot.on_offer and (release := await run_in_threadpool(desk.collect)):
                return Collected(release=release)
            if (left := deadline - time.monotonic()) <= 0:
                break
            await desk.operator.after(version, min(left, 1))
    return Collected(release=None)


@router.post("/ran")
def ran(site: Here, message: messages.Ran) -> OperatorView:
    """Reports that a trial ran, after which the person is asked."""
    site.desk.ran(message)
    return site.desk.operator.view


@router.post("/failed")
def failed(site: Here, message: messages.Failed) -> OperatorView:
    """Reports that the robot fell or the action could not be made."""
    site.desk.fail(message)
    return site.desk.operator.view


@router.post("/media")
def attach(site: Here, message: messages.Upload) -> OperatorView:
    """Keeps an image or a video of a trial in the study file. Do it before reporting that the trial ran."""
    content = decoded(message)
    with site.desk.changing() as study:
        study.attach(message.trial, content, message.media_type)
    return site.desk.operator.view
