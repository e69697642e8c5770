"""Creating, deleting, restoring and destroying a project."""

from collections.abc import Iterator

from benchmarks.speed.files import Inputs
from benchmarks.speed.installation import Site
from benchmarks.speed.interfaces.base import Done, Interface, Row, untimed
from benchmarks.speed.interfaces.pages import Pages, find


def create(way: Interface, inputs: Inputs) -> Iterator[Row]:
    """Only the command takes a card."""
    name = way.project
    return way.step(
        "Create a project",
        command=lambda shell: shell.run("project create", "--card", inputs.card),
        api=lambda api: api.write("/projects/", {"name": name}),
        page=lambda pages: pages.write("/", {"name": name}, says=f"/projects/{name}/"),
        name=name,
    )


def set_up(site: Site, project: str, inputs: Inputs) -> str | None:
    """A project with its card and the lead. Returns the lead's password link, until that has been used."""
    site.run("project", "create", project, "--card", inputs.card)
    return site.run("member", "add", project, "lead", "--role", "lead")["link"]


def remove(way: Interface) -> Iterator[Row]:
    """The API offers none of this."""
    name = way.project

    def delete() -> Iterator[Row]:
        return way.step(
            "Delete a project",
            command=lambda shell: shell.run("project delete"),
            page=lambda pages: pages.write("delete/", {"name": name}, says="is deleted"),
            project=name,
        )

    def on_deleted(pages: Pages, action: str, says: str) -> Done:
        return pages.write(
            find(pages.open("/"), f"//a[contains(@href, '/{action}/')]/@href")[0], {"name": name}, says=says
        )

    yield from delete()
    yield from way.step("List deleted projects", command=lambda shell: shell.plain("project", "deleted"), projects=bool)
    yield from way.step(
        "Restore a project",
        command=lambda shell: shell.run("project restore"),
        page=lambda pages: on_deleted(pages, "restore", f"/projects/{name}/"),
        project=name,
    )
    untimed(delete())
    yield from way.step(
        "Destroy a project",
        command=lambda shell: shell.run("project destroy", "--confirm", name),
        page=lambda pages: on_deleted(pages, "destroy", "is destroyed"),
        destroyed=True,
    )
