"""Files that hand an action to a robot."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from polar.checked import as_path
from polar.errors import FileError, SettingsError, unknown
from polar.formats.atomic import write_atomic
from polar.space import Action, Choice, Space

_SUFFIXES = (".json", ".yaml", ".yml")
_ROS_NODE = re.compile(r"/?([A-Za-z_]\w*|\*\*?)(/([A-Za-z_]\w*|\*\*?))*", re.ASCII)


@dataclass(frozen=True)
class RobotFile:
    """JSON or YAML, by the path's ending. With a `ros_node`, such as "/**", a ROS 2 parameter file."""

    path: Path
    ros_node: str | None = None

    def __post_init__(self) -> None:
        suffixes = _SUFFIXES if self.ros_node is None else _SUFFIXES[1:]
        if self.path.suffix.lower() not in suffixes:
            raise FileError(f"{self.path}: {unknown('file ending', self.path.suffix, suffixes)}")
        if not as_path(self.path).parent.is_dir():
            raise FileError(f"cannot write {self.path}: its folder does not exist")
        if self.ros_node is not None and not _ROS_NODE.fullmatch(self.ros_node):
            raise SettingsError(f"{self.ros_node!r} is not the name of a ROS 2 node, such as /legs/gait")

    def write(self, action: Action, about: Mapping[str, Any]) -> None:
        """Replaces the file at once. A ROS 2 file leaves out `about`, which no node declares."""
        quoted = {_Quoted(name): _Quoted(v) if isinstance(v, str) else v for name, v in action.items()}
        if self.ros_node is not None:
            text = _yaml({self.ros_node: {"ros__parameters": quoted}})
        elif self.path.suffix.lower() == ".json":
            text = json.dumps({**about, "action": action}, indent=2) + "\n"
        else:
            text = _yaml({**about, "action": quoted})
        write_atomic(self.path, text.encode())


def typed(space: Space, action: Action) -> Action:
    """The action with one type for each parameter: among the options 1 and 2.5, the 1 is a float too."""
    mixed = {p.name for p in space if isinstance(p, Choice) and set(map(type, p.values)) == {int, float}}
    return {name: float(value) if name in mixed else value for name, value in action.items()}


class _Quoted(str):
    """PyYAML leaves y and 1e-3 bare, which ROS 2 and other parsers read as a boolean and a number."""


class _Dumper(yaml.SafeDumper):
    pass


_Dumper.add_representer(
    _Quoted, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", str(text), style='"')
)


def _yaml(document: Mapping[str, Any]) -> str:
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**6)
