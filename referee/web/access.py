"""Decides who may use the server: under which host names, from which pages, with which token."""

import hmac
import re
import secrets
from collections.abc import Iterable
from ipaddress import ip_address

from attrs import field, frozen

from referee.model.errors import RefereeError

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
_HOST = re.compile(r"([a-z0-9._-]+|\[[0-9a-f:.]+\])(?::\d{1,5})?")


@frozen(kw_only=True)
class Access:
    """The host names, origins and token that the server accepts.

    `host` is what it was told to listen on, and `allowed_hosts` are its other names. A server that
    `is_shared` listens beyond this computer. With no `token`, none is asked for.
    """

    host: str = "127.0.0.1"
    allowed_hosts: tuple[str, ...] = ()
    is_shared: bool = False
    token: str | None = field(default=None, repr=False)

    def takes_host(self, header: str) -> bool:
        """Returns whether a Host header names this server.

        A shared server takes any IP address: another site can point its own name at this computer,
        but it cannot have an address for its name.
        """
        name = _name_in(header)
        if name is None:
            return False
        is_ours = name in (*_LOOPBACK_NAMES, host_in_url(self.host).lower()) or self._is_allowed(
            name
        )
        return is_ours or (self.is_shared and _is_address(name))

    def takes_origin(self, origin: str, host_header: str) -> bool:
        """Returns whether an Origin is the desk's own. A proxy may add TLS and change the Host."""
        scheme, _, place = origin.lower().partition("://")
        if scheme == "http" and place == host_header.lower():
            return True
        is_proxied = place == host_header.lower() and self._is_allowed(_name_in(place))
        return scheme in ("http", "https") and (is_proxied or place in self.allowed_hosts)

    def takes_token(self, given: str) -> bool:
        return _is_same(given, self.token or "")

    def takes_cookie(self, given: str) -> bool:
        return _is_same(given, self.cookie())

    def cookie(self) -> str:
        """Returns the cookie that a browser gets for the token. It does not reveal the token."""
        return hmac.new(_bytes(self.token or ""), b"cookie", "sha256").hexdigest()

    def _is_allowed(self, name: str | None) -> bool:
        return name in map(_name_in, self.allowed_hosts)


def access_for(host: str, address: str, allowed_hosts: Iterable[str], token: str | None) -> Access:
    """Returns the `Access` of a server that was asked for `host`, and listens at `address`.

    If others can reach it and no `token` is given, one is made. Raises `RefereeError` for a name
    that is no host's.
    """
    names = tuple(name.strip().lower() for name in allowed_hosts)
    for name in names:
        if _name_in(name) is None:
            raise RefereeError(f"--allow-host takes a name such as desk.example.org, not {name!r}")
    is_shared = not ip_address(address).is_loopback
    if not token and (is_shared or names):
        token = secrets.token_urlsafe(18)
    return Access(host=host, allowed_hosts=names, is_shared=is_shared, token=token or None)


def reachable_addresses(address: str) -> list[str]:
    """Returns the addresses at which others can reach a server that listens at this one."""
    listening = ip_address(address)
    if not listening.is_unspecified:
        return [address]
    import ifaddr

    own = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    found = [ip_address(ip if isinstance(ip, str) else ip[0]) for ip in own]
    usable = [ip for ip in found if ip.version == listening.version and not ip.is_link_local]
    return [str(ip) for ip in usable if not ip.is_loopback] or list(map(str, usable))


def host_in_url(host: str) -> str:
    """Returns the host as a URL writes it, with brackets around an IPv6 address."""
    return f"[{host}]" if ":" in host else host


def _name_in(host_header: str) -> str | None:
    match = _HOST.fullmatch(host_header.lower())
    return match[1] if match else None


def _is_address(name: str) -> bool:
    try:
        ip_address(name.strip("[]"))
    except ValueError:
        return False
    return True


def _is_same(given: str, secret: str) -> bool:
    """Compares two texts in constant time, so that the delay does not say how much was right."""
    return hmac.compare_digest(_bytes(given), _bytes(secret))


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")
