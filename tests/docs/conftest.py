from tests.commands.conftest import goldgate  # noqa: F401
