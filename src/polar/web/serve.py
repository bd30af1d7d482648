"""Starts and stops the server."""

import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict, Unpack

import segno
import uvicorn

import polar.strategies  # noqa: F401  (so that the first answer does not wait for it)
from polar.errors import FileError, StateError
from polar.formats.robot import RobotFile
from polar.study import Study
from polar.web import network
from polar.web.access import Access, Tokens, is_loopback
from polar.web.app import create_app
from polar.web.context import Draw, Links, Site
from polar.web.desk import Desk
from polar.web.dispatch import Dispatcher
from polar.web.hook import Hook


class Options(TypedDict, total=False):
    """The keywords of `running`."""

    host: str
    port: int
    auto: bool
    files: Sequence[RobotFile]
    hook: Hook | None
    tokens: Tokens | None
    draw: Draw | None


@dataclass(frozen=True)
class Server:
    urls: list[str]  # one for each network
    links: Links
    tokens: Tokens | None

    @property
    def url(self) -> str:
        return self.urls[0]

    @property
    def token(self) -> str | None:
        """The operator's, which a robot uses too."""
        return self.tokens.operator if self.tokens else None


def serve(
    study: Study | None, *, ready: Callable[[Server], object] | None = None, **options: Unpack[Options]
) -> None:
    """Serves until Ctrl-C. Prints the links and then calls `ready`, which may itself be a robot's loop."""
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():  # so that a kill stops the hook too
            stack.callback(
                signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, signal.default_int_handler)
            )
        server = stack.enter_context(running(study, **options))
        _announce(server, options.get("auto", False))
        if ready:
            ready(server)
        while True:
            time.sleep(3600)


@contextmanager
def running(
    study: Study | None,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    auto: bool = False,
    files: Sequence[RobotFile] = (),
    hook: Hook | None = None,
    tokens: Tokens | None = None,
    draw: Draw | None = None,
) -> Iterator[Server]:
    """Serves in the background while the block runs. Port 0 takes a free one.

    With no study, the operator's page offers a form that makes one in the current folder.
    `auto` releases each action without Send, and is for simulators. Beyond loopback there are always tokens.
    `draw` makes a PNG of an action, which the operator's page shows for the best one.
    """
    if len({file.path.resolve() for file in files}) < len(files):
        raise FileError("each of the robot's files needs a name of its own")
    with ExitStack() as stack:
        listener = stack.enter_context(network.listen(host, port))
        address, port = listener.getsockname()[:2]
        local = is_loopback(address)
        tokens = tokens or (None if local else Tokens())
        urls = network.addresses(host, port)
        robot = Dispatcher(files, hook, auto)
        stack.callback(robot.close)
        desk, stop = Desk(study, robot), threading.Event()
        site = Site(desk, network.links(urls[0], tokens, local), Path.cwd(), draw)
        config = uvicorn.Config(
            create_app(site, Access(host, tokens)), log_level="error", lifespan="off", ws="none",
            proxy_headers=False, server_header=False, timeout_graceful_shutdown=3,
        )  # fmt: skip
        server = uvicorn.Server(config)
        serving = threading.Thread(target=server.run, args=([listener],), daemon=True)
        watching = threading.Thread(target=desk.watch, args=(stop,), daemon=True)
        serving.start()
        watching.start()
        try:
            while not server.started:
                if not serving.is_alive():
                    raise StateError("the server could not start")
                time.sleep(0.005)
            yield Server(urls, site.links, tokens)
        finally:
            robot.auto, server.should_exit = False, True
            for end in (stop.set, desk.operator.close, desk.participant.close, site.analyst.stop):
                end()
            serving.join()
            watching.join()
            site.analyst.close()


def _announce(server: Server, auto: bool) -> None:
    print(f"Operator:    {server.links.operator}\nParticipant: {server.links.participant}")
    if not server.links.local:
        with suppress(UnicodeEncodeError):  # the operator's page shows the code too
            segno.make_qr(server.links.participant).terminal(compact=True)
        print(f"Robot token: {server.token}")
        if len(server.urls) > 1:
            print(f"Also at:     {', '.join(server.urls[1:])}")
    if not server.tokens:
        print("Anyone at this computer can see the values and press Send; --tokens prevents that.")
    if auto:
        print("Each action is released at once, without Send.")
    print("Stop with Ctrl-C.", flush=True)
