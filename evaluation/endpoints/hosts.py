"""Which hosts may be called, and with which key. Both are the operator's to say."""

import os
import re

from workspace.errors import Invalid

HOSTS_VARIABLE = "GOLDGATE_ENDPOINT_HOSTS"
KEYS_VARIABLE = "GOLDGATE_ENDPOINT_KEYS"

# Far narrower than a URL, so that no parser can find another host in it: no user, backslash, space or fragment.
_URL = re.compile(
    r"(?P<scheme>https?)://(?P<host>[a-z0-9_.-]+|\[[0-9a-f:]+\])(?::(?P<port>[0-9]{1,5}))?"
    r"(?P<rest>[/?][\w.~%!$&'()*+,;=:@/?-]*)?",
    re.ASCII | re.IGNORECASE,
)
_USUAL_PORTS = {"http": 80, "https": 443}


def host_of(url: str) -> str:
    """Scheme, host and port, in the one form in which they are compared."""
    host = _host(_URL.fullmatch(url))
    if host is None:
        raise Invalid(
            "Give a whole URL, such as https://models.example.com/classify, without a user name, password, "
            "space or fragment."
        )
    return host


def _host(found: re.Match[str] | None) -> str | None:
    if found is None:
        return None
    scheme = found["scheme"].lower()
    port = int(found["port"] or _USUAL_PORTS[scheme])
    if not 0 < port < 2**16:
        return None
    return f"{scheme}://{found['host'].lower()}" + ("" if port == _USUAL_PORTS[scheme] else f":{port}")


def listed_hosts() -> list[str]:
    return [_bare_host(entry, HOSTS_VARIABLE, "https://models.example.com") for entry in _entries(HOSTS_VARIABLE)]


def check_listed(url: str) -> None:
    if (host := host_of(url)) not in listed_hosts():
        raise Invalid(f"{host} may not be called. The operator allows it by adding it to {HOSTS_VARIABLE}.")


def key_for(url: str) -> str | None:
    keys = {}
    for entry in _entries(KEYS_VARIABLE):
        host, _, key = entry.partition("=")
        usable = key and key.isascii() and key.isprintable()
        keys[_bare_host(host if usable else "", KEYS_VARIABLE, "https://models.example.com=KEY")] = key
    return keys.get(host_of(url))


def _entries(variable: str) -> list[str]:
    return os.environ.get(variable, "").replace(",", " ").split()


def _bare_host(entry: str, variable: str, example: str) -> str:
    found = _URL.fullmatch(entry.removesuffix("/"))
    if found and not found["rest"] and (host := _host(found)):
        return host
    # The entry is not quoted, since it may hold a key.
    raise Invalid(f"The operator's {variable} is malformed. Each entry is like {example}, with no path.")
