import http.client
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from needs import require

import polar
from polar.web.client import Robot
from polar.web.serve import running


class Api:
    """A plain HTTP client, with shortcuts for the open question."""

    def __init__(self, url, token=None):
        self.port, self.token = urlsplit(url).port, token
        self.url = f"http://127.0.0.1:{self.port}"
        self.robot = Robot(self.url, token, patience=0)

    def request(self, method, path, body=None, headers=None):
        sent = {"Content-Type": "application/json"} | (
            {"Authorization": f"Bearer {self.token}"} if self.token else {}
        )
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request(method, path, body, sent | (headers or {}))
            reply = connection.getresponse()
            content = reply.read()
        data = json.loads(content) if reply.headers["Content-Type"] == "application/json" else None
        return SimpleNamespace(status=reply.status, content=content, json=data, headers=reply.headers)

    def get(self, path):
        return self.request("GET", f"/api/{path}")

    def post(self, path, **body):
        return self.request("POST", f"/api/{path}", json.dumps(body))

    def ok(self, path, **body):
        reply = self.post(path, **body)
        assert reply.status == 200, reply.json
        return reply.json

    def bearing(self, token):
        return Api(self.url, token)

    @property
    def state(self):
        return self.get("state").json

    @property
    def question(self):
        return self.state["question"]

    @property
    def turn(self):
        question = self.question
        return {"question": question["id"], "trial": question["current"]["number"]}

    def run(self):
        """Sends the trial whose turn it is, and reports that it ran."""
        turn = self.turn
        self.ok("send", **turn)
        self.ok("ran", **turn)
        return turn

    def answer(self, *answers, **more):
        return self.ok("answer", question=self.question["id"], answers=answers, **more)

    def until(self, condition):
        state, deadline = self.state, time.monotonic() + 60
        while not condition(state):
            assert time.monotonic() < deadline, state
            state = self.get(f"state?after={state['version']}&wait=1").json
        return state


@pytest.fixture
def make_study(tmp_path):
    def make(*parameters, **options):
        usual = [
            polar.Real("length", 0.101, 0.181, step=0.01, unit="m"),
            polar.Integer("cadence", 7064, 7092, step=2),
        ]
        options = {"labels": ["bad", "ok", "good"], "seed": 0, "path": tmp_path / "subject.polar"} | options
        return polar.Study(polar.Space(parameters or usual), **options)

    return make


@pytest.fixture
def study(make_study):
    return make_study()


@pytest.fixture
def serving():
    with ExitStack() as stack:

        def start(study, **options):
            server = stack.enter_context(running(study, port=0, **options))
            api = Api(server.url, server.token)
            api.server, api.stop = server, stack.close
            return api

        yield start


@pytest.fixture
def api(serving, study):
    return serving(study)


@pytest.fixture
def command(tmp_path):
    """Starts `polar` in a process of its own, and reads the links that it prints."""
    processes = []

    def start(*arguments):
        process = subprocess.Popen(
            [sys.executable, "-c", "from polar.cli import main; main()", *map(str, arguments)],
            cwd=tmp_path, stdout=subprocess.PIPE, encoding="utf-8",
            env=os.environ | {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path), "PYTHONUTF8": "1"},
        )  # fmt: skip
        processes.append(process)
        printed = ""
        while "Ctrl-C" not in printed:
            line = process.stdout.readline()
            assert line, printed
            printed += line
        links = {words[0]: words[-1] for words in map(str.split, printed.splitlines()) if words}
        api = Api(links["Operator:"], urlsplit(links["Operator:"]).fragment)
        api.process, api.printed = process, printed
        api.operator_link, api.participant_link = links["Operator:"], links["Participant:"]
        return api

    yield start
    for process in processes:
        with process:
            process.terminate()


@pytest.fixture(scope="module")
def browser():
    program = require(
        shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium is not installed"
    )
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
        with playwright.chromium.launch(executable_path=program, args=quiet) as browser:
            yield browser


@pytest.fixture
def visit(browser):
    """Opens a page. A script error, or a request to anywhere but the server, fails the test."""
    problems = []
    with ExitStack() as stack:

        def open_page(url, width=1366, height=768, **options):
            context = stack.enter_context(
                browser.new_context(viewport={"width": width, "height": height}, **options)
            )
            page = context.new_page()
            page.on("pageerror", problems.append)
            page.on("request", lambda r: urlsplit(url).netloc in r.url or problems.append(r.url))
            page.goto(url)
            return page

        yield open_page
    assert problems == []
