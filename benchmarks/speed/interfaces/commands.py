"""The operator's shell."""

from benchmarks.speed.interfaces.base import Done, Interface


class Commands(Interface):
    title = "Command"

    def run(self, command: str, *words: object) -> Done:
        """A command whose first argument is the project."""
        return self.plain(*command.split(), self.project, *words)

    def plain(self, *words: object, **settings: str) -> Done:
        return Done(*self.site.timed(*words, **settings))
