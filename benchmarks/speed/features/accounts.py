"""Members, tokens and passwords."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from benchmarks.speed.interfaces.api import Api
from benchmarks.speed.interfaces.base import Interface, Row
from benchmarks.speed.interfaces.pages import Pages

_PASSWORD = "only for this benchmark"


def accept_invitation(pages: Pages, link: str) -> Iterator[Row]:
    fields = {"password": _PASSWORD, "again": _PASSWORD}
    return pages.step("Set a password", page=lambda pages: pages.write(urlsplit(link).path, fields, says="Sign out"))


def sign_in(pages: Pages) -> Iterator[Row]:
    pages.http.cookies.clear()
    fields = {"username": "lead", "password": _PASSWORD}
    return pages.step("Sign in", page=lambda pages: pages.write("/sign-in/", fields, says="Sign out"))


def leave(pages: Pages) -> Iterator[Row]:
    fields = {"current": _PASSWORD} | dict.fromkeys(("password", "again"), f"still {_PASSWORD}")
    yield from pages.step(
        "Change a password", page=lambda pages: pages.write("/account/", fields, says="Your password is changed")
    )
    yield from pages.step(
        "Sign out", page=lambda pages: pages.write("/account/", {}, press="Sign out", says='name="password"')
    )


def manage_members(way: Interface) -> Iterator[Row]:
    name = f"a-guest-of-{way.project}"  # The page lists members by name, so its first buttons are theirs.
    yield from way.step(
        "Add a member",
        command=lambda shell: shell.run("member add", name, "--role", "viewer"),
        api=lambda api: api.write(f"members/{name}/", {"role": "viewer"}, "PUT"),
        page=lambda pages: pages.write("members/", {"username": name, "role": "viewer"}, says="/welcome/"),
        role="viewer",
    )
    yield from way.step(
        "Make a password link",
        command=lambda shell: shell.plain("member", "link", name),
        api=lambda api: api.write(f"members/{name}/password-link/"),
        page=lambda pages: pages.write("members/", {}, press="Password link", says="/welcome/"),
        link=bool,
    )
    yield from way.step(
        "Deactivate a member",
        command=lambda shell: shell.run("member deactivate", name),
        api=lambda api: api.write(f"members/{name}/", method="DELETE"),
        page=lambda pages: pages.write("members/", {}, press="Deactivate", says=f"{name} is deactivated"),
        active=False,
    )


def manage_tokens(way: Interface) -> Iterator[Row]:
    yield from way.step(
        "Create a token",
        command=lambda shell: shell.plain("token", "create", "lead"),
        api=lambda api: api.write("/tokens/"),
        page=lambda pages: pages.write("/account/", {}, press="Create a token", says="Copy your new token"),
        token=bool,
    )

    def newest(api: Api) -> str:
        return f"tokens/{api.newest('/tokens')['id']}/"

    yield from way.step(
        "Revoke a token",
        api=lambda api: api.write(f"/{newest(api)}", method="DELETE"),
        page=lambda pages: pages.write("/account/", {}, to=f"{newest(pages.api)}revoke/", says="no longer works"),
    )
