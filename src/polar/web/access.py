"""Who may use the server, and under which host names."""

import ipaddress
import json
import secrets
import socket
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from polar.errors import FileError
from polar.formats.atomic import write_atomic

Role = Literal["operator", "participant"]


def _token() -> str:
    return secrets.token_urlsafe(18)


@dataclass(frozen=True)
class Tokens:
    operator: str = field(default_factory=_token, repr=False)
    participant: str = field(default_factory=_token, repr=False)

    @staticmethod
    def kept(path: Path, *, renew: bool = False) -> "Tokens":
        """The same tokens at each start, so that links outlive a restart. The folder is the user's alone."""
        try:
            if renew or not path.exists():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_atomic(path, json.dumps(asdict(Tokens())).encode())
                path.chmod(0o600)
            stored = json.loads(path.read_bytes())
            return Tokens(stored["operator"], stored["participant"])
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise FileError(f"cannot keep the tokens in {path} ({error}); try --new-tokens") from None


@dataclass(frozen=True)
class Access:
    host: str
    tokens: Tokens | None  # None lets everyone in as the operator

    def role(self, authorization: str) -> Role | None:
        if self.tokens is None:
            return "operator"
        scheme, _, token = authorization.partition(" ")
        given = token.strip().encode() if scheme.lower() == "bearer" else b""
        if secrets.compare_digest(given, self.tokens.operator.encode()):
            return "operator"
        return "participant" if secrets.compare_digest(given, self.tokens.participant.encode()) else None

    def answers_to(self, name: str) -> bool:
        """Another site can point a name of its own at this computer, so only known names pass."""
        if is_loopback(name):
            return True
        if is_loopback(self.host):
            return False
        own = socket.gethostname().lower()
        return _address(name) is not None or name in (self.host.lower(), own, own.split(".")[0] + ".local")


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
