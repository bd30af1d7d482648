"""A trial's image or video, in and out."""

import base64
from typing import get_args

from fastapi import HTTPException, Response

from polar.errors import AnswerError
from polar.study import Study
from polar.web.messages import MediaType, Upload


def decoded(upload: Upload) -> bytes:
    try:
        return base64.b64decode("".join(upload.content.split()), validate=True)
    except ValueError:
        raise AnswerError("content should be the file in Base64") from None


def media_response(study: Study, trial: int) -> Response:
    found = study.media(trial) if 1 <= trial <= len(study.trials) else None
    if found is None:
        raise HTTPException(404, f"trial {trial} has no image or video")
    content, media_type = found
    # A study from elsewhere may hold HTML or SVG, which must not run as this site.
    return Response(
        content, media_type=media_type if media_type in get_args(MediaType) else "application/octet-stream"
    )
