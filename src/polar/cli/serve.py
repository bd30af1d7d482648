"""`polar serve`."""

from pathlib import Path
from typing import Annotated

import typer

from polar.cli.common import open_study

commands = typer.Typer()


@commands.command()
def serve(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="The study file. Without one, a form creates it.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    host: Annotated[
        str, typer.Option(help="0.0.0.0 lets phones and robots on the network in, with tokens.")
    ] = "127.0.0.1",
    auto: Annotated[
        bool, typer.Option("--auto", help="Release each action without Send. For simulators only.")
    ] = False,
    write: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Write each action to this .json or .yaml file.")
    ] = None,
    ros2: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Write each action to this ROS 2 parameter file.")
    ] = None,
    node: Annotated[str, typer.Option(help="The node that the ROS 2 file is for.")] = "/**",
    hook: Annotated[
        str | None,
        typer.Option(
            metavar="COMMAND", help="Run this for each action, which it reads as JSON on its input."
        ),
    ] = None,
    hook_timeout: Annotated[float, typer.Option(metavar="SECONDS", help="Stop the hook after this.")] = 300,
    hook_runs_trial: Annotated[
        bool, typer.Option("--hook-runs-trial", help="A clean exit of the hook means that the trial ran.")
    ] = False,
    tokens: Annotated[bool, typer.Option("--tokens", help="Ask for tokens on loopback too.")] = False,
    new_tokens: Annotated[
        bool, typer.Option("--new-tokens", help="Make new tokens; old links stop working.")
    ] = False,
) -> None:
    """Run a study from a browser, and hand each action to the robot."""
    from polar.errors import SettingsError
    from polar.formats.robot import RobotFile
    from polar.web.access import Tokens, is_loopback
    from polar.web.desk import identity
    from polar.web.hook import Hook
    from polar.web.serve import serve

    if hook is None and hook_runs_trial:
        raise SettingsError("--hook-runs-trial needs --hook")
    if ros2 is None and node != "/**":
        raise SettingsError("--node needs --ros2")
    files = [*map(RobotFile, write or ()), *([RobotFile(ros2, node)] if ros2 else [])]
    command = None if hook is None else Hook(hook, hook_timeout, hook_runs_trial)
    study, keys = open_study(file) if file else None, None
    if tokens or new_tokens or not is_loopback(host):
        folder = Path(typer.get_app_dir("polar"), "tokens")  # away from the study, which gets shared
        keys = Tokens.kept(folder / f"{identity(study)}.json", renew=new_tokens) if study else Tokens()
    serve(study, host=host, port=port, auto=auto, files=files, hook=command, tokens=keys)
