"""Puts the routes, the pages and the guard together."""

import mimetypes
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from polar import __version__
from polar.errors import PolarError
from polar.web.access import Access
from polar.web.context import Site
from polar.web.guard import Guard
from polar.web.refusals import DOCUMENTED, refuse
from polar.web.routes import operator, participant, results, robot

_STATIC = Path(__file__).with_name("static")


def create_app(site: Site, access: Access) -> FastAPI:
    # FastAPI's own documentation pages would load scripts from the internet.
    app = FastAPI(title="POLAR", version=__version__, docs_url=None, redoc_url=None, redirect_slashes=False)
    app.state.site = site
    token = [Depends(HTTPBearer(auto_error=False))] if access.tokens else []  # for OpenAPI; Guard checks it
    for routes in (operator, robot, participant, results):
        app.include_router(routes.router, responses=DOCUMENTED, dependencies=token)
    for error in (PolarError, HTTPException, RequestValidationError):
        app.add_exception_handler(error, refuse)
    app.add_route("/", lambda _: FileResponse(_STATIC / "operator.html"))
    app.add_route("/participant", lambda _: FileResponse(_STATIC / "participant.html"))
    mimetypes.add_type("text/javascript", ".js")  # some Windows registries say text/plain
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.add_middleware(Guard, access=access)
    return app
