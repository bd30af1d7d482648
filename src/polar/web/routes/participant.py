"""All that the participant's token can reach."""

from fastapi import APIRouter, HTTPException, Response

from polar.web import messages
from polar.web.context import BYTES, After, Here, Wait
from polar.web.media import media_response
from polar.web.views import ParticipantView

router = APIRouter(prefix="/api/participant", tags=["participant"])


@router.get("/state")
async def participant_state(site: Here, after: After = 0, wait: Wait = 0) -> ParticipantView:
    """The open question in plain words, once its trials have run."""
    return await site.desk.participant.after(after, wait)


@router.post("/answer")
def participant_answer(site: Here, message: messages.Answers) -> ParticipantView:
    """Stores at most one of the options of each prompt. A suggestion closes the question."""
    site.desk.answer(message, blind=True)
    return site.desk.participant.view


@router.get("/media/{trial}", response_class=Response, responses=BYTES)
def participant_media(site: Here, trial: int) -> Response:
    """The image or video of a trial that the question asks about."""
    if all(media.trial != trial for media in site.desk.participant.view.media):
        raise HTTPException(404, f"the question shows no image or video of trial {trial}")
    return media_response(site.desk.study, trial)
