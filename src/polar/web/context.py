"""What the routes share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Query, Request
from pydantic import BaseModel, Field

from polar import limits
from polar.space import Action
from polar.web.analyst import Analyst
from polar.web.desk import Desk

Draw = Callable[[Action], bytes]  # an action as a PNG


class Links(BaseModel):
    operator: str
    participant: str
    local: bool = Field(description="Whether the links work on this computer only.")


@dataclass
class Site:
    desk: Desk
    links: Links
    folder: Path  # where the form makes a study
    draw: Draw | None = None
    analyst: Analyst = field(default_factory=Analyst)


async def _site(request: Request) -> Site:
    return request.app.state.site


Here = Annotated[Site, Depends(_site)]
After = Annotated[int, Query(description="Wait until the state's version is another than this.")]
Wait = Annotated[float, Query(ge=0, le=limits.WAIT_SECONDS, description="Seconds to wait at most.")]
BYTES: dict[int | str, dict[str, object]] = {200: {"content": {"*/*": {}}}}
