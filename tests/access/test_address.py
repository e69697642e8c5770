"""GOLDGATE_URL, and requests as proxies pass them on."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test.utils import override_script_prefix

from goldgate.address import read_address
from tests.support.installation import Installation
from tests.support.routes import address, routes
from tests.support.world import World, undone

ROOT = Path(__file__).parents[2]
OUTSIDE_THE_PATH = re.compile(
    r"""(?:href|src|action|hx-\w+)="/(?!labels/)[^"]*|(?:["'`(]|//testserver)/(?:projects|api|static|sign-in|account)\b.{0,40}"""
)


@pytest.fixture
def _under_a_path(settings):
    settings.FORCE_SCRIPT_NAME, settings.STATIC_URL = "/labels", "/labels/static/"
    with override_script_prefix("/labels"):
        yield


@pytest.fixture
def _under_https(settings):
    settings.SECURE_SSL_REDIRECT, settings.SECURE_SSL_HOST = True, "example.com:8443"
    settings.CSRF_TRUSTED_ORIGINS = ["https://example.com:8443"]
    settings.ALLOWED_HOSTS = ["localhost", "testserver", "example.com"]


@pytest.mark.parametrize(
    ("setting", "read"),
    [
        (" HTTPS://Example.com:443/labels/ ", ("https://example.com", "example.com", "/labels")),
        ("http://example.com:8080", ("http://example.com:8080", "example.com", "")),
        ("https://bücher.example/a/b", ("https://xn--bcher-kva.example", "xn--bcher-kva.example", "/a/b")),
        ("http://[::1]:8000/", ("http://[::1]:8000", "[::1]", "")),
    ],
)
def test_the_address_is_read_as_a_browser_spells_it(setting, read):
    assert read_address(setting) == read


@pytest.mark.parametrize(
    "setting",
    ["example.com", "/labels/", "ftp://a", "https://", "https://a:b@c", "https://a:x", "https://a/?b", "https://a/b c"],
)
def test_a_malformed_address_is_refused_by_name(setting):
    with pytest.raises(ImproperlyConfigured, match="GOLDGATE_URL"):
        read_address(setting)


@pytest.mark.usefixtures("db", "_under_a_path")
def test_no_route_links_or_redirects_outside_the_path():
    world = World()
    values, strays, pages = world.values_for(world.lead), {}, 0
    for name in routes():
        with undone():
            reply = world.client(world.lead).get(address(name, values))
            text = f'href="{reply.get("Location", "")}" {reply.getvalue().decode(errors="replace")}'
        pages += 'href="/labels/static/goldgate.css"' in text
        if "openapi" not in reply.get("Content-Type", "") and '"openapi"' not in text:  # Its paths follow `servers`.
            strays |= dict.fromkeys(OUTSIDE_THE_PATH.findall(text), name)
    assert strays == {}
    assert pages > 30


def test_no_script_or_stylesheet_names_an_address_from_the_root():
    files = [path for path in (ROOT / "static").rglob("*") if path.suffix in (".js", ".css")]
    assert files
    assert [(path.name, found) for path in files for found in OUTSIDE_THE_PATH.findall(path.read_text())] == []


@pytest.mark.usefixtures("db", "_under_a_path")
@pytest.mark.parametrize("arrives", ["/account/", "/labels/account/"], ids=["stripped", "left on"])
def test_a_proxy_may_strip_the_path_or_leave_it_on(client, arrives):
    assert client.get(arrives)["Location"] == "/labels/sign-in/?next=/labels/account/"


@pytest.mark.usefixtures("db")
def test_only_an_unknown_path_in_front_suggests_the_setting(client):
    assert "GOLDGATE_URL" in client.get("/labels/sign-in/").text
    assert "GOLDGATE_URL" not in client.get("/account/nothing/").text


@pytest.mark.usefixtures("db", "_under_https")
def test_plain_http_is_sent_to_https_but_a_probe_is_answered(client):
    plain = {"X-Forwarded-Proto": "http"}
    assert client.get("/sign-in/", headers=plain)["Location"] == "https://example.com:8443/sign-in/"
    assert client.get("/sign-in/").status_code == 200
    assert client.get("/health/", headers=plain | {"Host": "192.0.2.7"}).status_code == 200


@pytest.mark.usefixtures("db", "_under_https")
@pytest.mark.parametrize(("port", "refused"), [(8443, False), (9443, True)])
def test_a_form_from_another_port_names_the_setting(client, port, refused):
    """It would work, and then print password links that lead nowhere."""
    client.handler.enforce_csrf_checks = True
    headers = {"Host": f"example.com:{port}", "Origin": f"https://example.com:{port}"}
    form = {"csrfmiddlewaretoken": client.get("/sign-in/", headers=headers).context["csrf_token"]}

    reply = client.post("/sign-in/", form, headers=headers)

    assert (reply.status_code, "GOLDGATE_URL" in reply.text) == (403 if refused else 200, refused)


def test_djangos_deployment_check_is_clean_under_https(tmp_path):
    env = Installation(tmp_path, {"GOLDGATE_URL": "https://example.com/labels/"}).env
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]

    done = subprocess.run(command, env=env, capture_output=True, text=True)

    assert (done.returncode, done.stderr) == (0, "")
