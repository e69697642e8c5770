"""GOLDGATE_URL: the address that people open, which is all that Goldgate knows of a proxy."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

_USUAL_PORTS = {"http": 80, "https": 443}
_PATH = re.compile(r"(/[\w~-][\w.~-]*)*", re.ASCII)
_HOST = re.compile(r"[a-z0-9.-]+|\[[0-9a-f:.]+\]")


class Address(NamedTuple):
    """Spelled as a browser spells it. All is empty when the setting is."""

    origin: str = ""
    host: str = ""
    path: str = ""  # with no slash at its end


def read_address(setting: str) -> Address:
    if not setting.strip():
        return Address()
    wrong = ImproperlyConfigured(
        "GOLDGATE_URL must be the whole address that people open, such as https://example.com/labels/, "
        "with no password, query or fragment."
    )
    try:
        url = urlsplit(setting.strip())
        name, port = url.hostname or "", url.port
        host = f"[{name}]" if ":" in name else name.encode("idna").decode()
    except ValueError:
        raise wrong from None
    if url.scheme not in _USUAL_PORTS or not _HOST.fullmatch(host) or "@" in url.netloc or url.query or url.fragment:
        raise wrong
    if not _PATH.fullmatch(path := url.path.rstrip("/")):
        raise ImproperlyConfigured("The path in GOLDGATE_URL may hold ASCII letters, digits and - . _ ~")
    authority = host if port in (None, _USUAL_PORTS[url.scheme]) else f"{host}:{port}"
    return Address(f"{url.scheme}://{authority}", host, path)
