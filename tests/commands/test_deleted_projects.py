from tests.commands.examples import Example


def test_a_project_is_deleted_restored_and_destroyed(example, goldgate):
    digest = example.freeze(["billing", "outage"])["digest"]

    goldgate.run("project", "delete", "p")
    assert "no project" in goldgate.run("agreement", "p", status=2).stderr
    assert [each["project"] for each in goldgate.json("project", "deleted")["projects"]] == ["p"]

    goldgate.run("project", "restore", "p")
    assert goldgate.json("export", "p", "v1", example.folder / "v1")["digest"] == digest

    goldgate.run("project", "destroy", "p", "--confirm", "p", status=2)
    goldgate.run("project", "delete", "p")
    goldgate.run("project", "destroy", "p", "--confirm", "q", status=2)
    goldgate.run("project", "destroy", "p", "--confirm", "p")
    assert goldgate.json("project", "deleted") == {"projects": []}


def test_deleted_projects_of_one_name_are_told_apart_by_number(example, goldgate):
    example.freeze(["billing"])
    first = goldgate.json("project", "delete", "p")["number"]
    Example(goldgate, example.folder)
    goldgate.run("project", "delete", "p")

    assert f"--number {first} was deleted" in goldgate.run("project", "restore", "p", status=2).stderr
    goldgate.run("project", "restore", "p", "--number", first, "--as", "First")

    assert goldgate.json("export", "first", "v1", example.folder / "v1")["test"] == 1
