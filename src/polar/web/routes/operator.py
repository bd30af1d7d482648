"""The operator's controls. Each returns the state that it leads to."""

import re

from fastapi import APIRouter

from polar.errors import FileError, SettingsError, StateError
from polar.settings import Settings
from polar.study import Study
from polar.web import messages
from polar.web.context import After, Here, Wait
from polar.web.judgements import answer_of
from polar.web.views import OperatorView

router = APIRouter(prefix="/api", tags=["operator"])


@router.get("/state")
async def state(site: Here, after: After = 0, wait: Wait = 0) -> OperatorView:
    """The open question and how far it has got."""
    return await site.desk.operator.after(after, wait)


@router.post("/send")
def send(site: Here, message: messages.Send) -> OperatorView:
    """Releases a trial to the robot. Nothing else does, unless the server runs with --auto."""
    site.desk.send(message)
    return site.desk.operator.view


@router.post("/answer")
def answer(site: Here, message: messages.Answers) -> OperatorView:
    """Stores all of the answers or none, and closes the question. The judged trials must have run."""
    site.desk.answer(message, blind=False)
    return site.desk.operator.view


@router.post("/skip")
def skip(site: Here, message: messages.AboutQuestion) -> OperatorView:
    """Passes over the question, saying nothing about its actions."""
    with site.desk.changing() as study:
        study.skip(question=message.question)
    return site.desk.operator.view


@router.post("/undo")
def undo(site: Here, message: messages.Change) -> OperatorView:
    """Takes back the latest answer, skip, amendment or start of validation."""
    with site.desk.changing() as study:
        study.undo(revision=message.revision)
    return site.desk.operator.view


@router.post("/amend")
def amend(site: Here, message: messages.Amendment) -> OperatorView:
    """Replaces or strikes out an earlier answer. The original stays on record."""
    with site.desk.changing(message.revision) as study:
        judged = {record.trial for record in study.records}
        actions = {
            t.number: t.action for t in study.trials if t.ran or t.state == "done" or t.number in judged
        }
        new = answer_of(message.replacement, actions, study.space) if message.replacement else None
        study.amend(message.answer, new)
    return site.desk.operator.view


@router.post("/note")
def note(site: Here, message: messages.TrialNote) -> OperatorView:
    """Adds a note to a trial, unless the trial already ends with that note."""
    with site.desk.changing() as study:
        if not any(t.number == message.trial and t.notes[-1:] == (message.text,) for t in study.trials):
            study.note(message.text, trial=message.trial)
    return site.desk.operator.view


@router.post("/propose")
def propose(site: Here, message: messages.Proposal) -> OperatorView:
    """Replaces the open question by an action of your own, which still needs Send."""
    with site.desk.changing(message.revision) as study:
        study.propose(message.action, confirm=message.confirm)
    return site.desk.operator.view


@router.post("/pause")
def pause(site: Here, message: messages.Change) -> OperatorView:
    """Takes a break: nothing is remembered, and the next trial is the best action."""
    with site.desk.changing(message.revision) as study:
        study.pause()
    return site.desk.operator.view


@router.post("/validate")
def validate(site: Here, message: messages.Validate) -> OperatorView:
    """Makes the next questions a blind test of the best action."""
    with site.desk.changing(message.revision) as study:
        study.validate(message.count)
    return site.desk.operator.view


@router.post("/study")
def create(site: Here, message: messages.NewStudy) -> OperatorView:
    """Creates the study, if the server was started without one."""
    name = message.name.removesuffix(".polar")
    if not re.fullmatch(r"\w[\w .-]{0,59}", name):
        raise SettingsError(
            "the name may have up to 60 letters, digits, spaces, dots, dashes and underscores"
        )
    settings = Settings.from_dict(message.settings)
    try:
        site.desk.adopt(
            lambda: Study(settings.space, path=site.folder / f"{name}.polar", **settings.options())
        )
    except FileError as error:
        raise StateError(str(error)) from None
    return site.desk.operator.view
