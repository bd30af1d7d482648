"""The listening socket, and the addresses at which others reach it."""

import errno
import ipaddress
import socket

import ifaddr

from polar.errors import SettingsError
from polar.web.access import Tokens, is_loopback
from polar.web.context import Links


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise SettingsError(f"port {port} is in use; choose another with --port") from None
        raise SettingsError(f"cannot listen on {host!r}, port {port}: {error}") from None
    # Connections inherit this. Without it each reply waits 40 ms for a delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def addresses(host: str, port: int) -> list[str]:
    """Base URLs. For a host that means every interface, one for each network that this computer is on."""
    hosts = [host]
    if host in ("", "0.0.0.0", "::"):
        version = 6 if host == "::" else 4
        found = [ip.ip if isinstance(ip.ip, str) else ip.ip[0] for a in ifaddr.get_adapters() for ip in a.ips]
        usable = [a for a in map(ipaddress.ip_address, found) if a.version == version and not a.is_link_local]
        hosts = sorted(map(str, usable), key=is_loopback) or ["localhost"]
    return [f"http://[{one}]:{port}" if ":" in one else f"http://{one}:{port}" for one in hosts]


def links(url: str, tokens: Tokens | None, local: bool) -> Links:
    """A token goes after the #, which browsers keep out of requests, and so out of logs."""
    operator, participant = (f"#{tokens.operator}", f"#{tokens.participant}") if tokens else ("", "")
    return Links(operator=f"{url}/{operator}", participant=f"{url}/participant{participant}", local=local)
