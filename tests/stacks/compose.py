"""docker-compose.yml as local processes: its own commands, environments and health checks, moved to loopback."""

import os
import re
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
import yaml
from psycopg import sql

from tests.support.installation import PROGRAM, Background, Installation
from tests.support.servers import Postgres, free_port, program, wait_until

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


class Stack:
    def __init__(self, home, postgres, exits):
        self.postgres, self.exits, self.running = postgres, exits, {}
        web, redis = free_port(), free_port()
        self.url = f"http://127.0.0.1:{web}"
        (volume,) = re.findall(r"GOLDGATE_HOME=(\S+)", (ROOT / "Dockerfile").read_text())
        self._moves = {
            volume: str(home),
            "0.0.0.0": "127.0.0.1",
            "@postgres:": "@127.0.0.1:",
            "//redis:": "//127.0.0.1:",
            **dict.fromkeys(re.findall(r"\$\{\w+:-}", str(SERVICES)), ""),
            "8000": str(web),
            "5432": str(postgres.port),
            "6379": str(redis),
        }
        folders = (PROGRAM.parent, Path(program("pg_isready")).parent, Path(program("redis-server")).parent)
        path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
        # What `docker compose exec web goldgate` would run.
        self.goldgate = Installation(home, self._environment("web") | {"PATH": path})

    @classmethod
    @contextmanager
    def without_services(cls, home):
        with Postgres.running() as postgres, ExitStack() as exits:
            stack = cls(home, postgres, exits)
            subprocess.run(stack._command("password"), env=stack.goldgate.env, check=True)
            stack._prepare_postgres_as_its_image_does()
            assert stack.healthy("postgres")
            yield stack

    def up(self, *names):
        for name in names:
            env = self.goldgate.env | self._environment(name)
            self.running[name] = self.exits.enter_context(
                Background.running(self._command(name), env, self.goldgate.home)
            )
        for name in names:
            wait_until(lambda name=name: self.healthy(name))

    def healthy(self, name):
        form, *command = map(self._local, SERVICES[name]["healthcheck"]["test"])
        assert form == "CMD"
        env = self.goldgate.env | self._environment(name)
        return subprocess.run(command, env=env, capture_output=True, timeout=60).returncode == 0

    def query(self, statement):
        with psycopg.connect(self.postgres.url(self._environment("postgres")["POSTGRES_DB"])) as database:
            return database.execute(statement).fetchall()

    def _local(self, text):
        return re.sub("|".join(map(re.escape, self._moves)), lambda found: self._moves[found[0]], text)

    def _command(self, name):
        return [*map(self._local, SERVICES[name]["command"])]

    def _environment(self, name):
        return {key: self._local(value) for key, value in SERVICES[name].get("environment", {}).items()}

    def _prepare_postgres_as_its_image_does(self):
        env = self._environment("postgres")
        user, password = env["POSTGRES_USER"], Path(env["POSTGRES_PASSWORD_FILE"]).read_text().strip()
        rules = Path(self.postgres.folder, "pg_hba.conf")
        rules.write_text(f"host all {user} 127.0.0.1/32 scram-sha-256\n{rules.read_text()}")
        role, name = sql.Identifier(user), sql.Identifier(env["POSTGRES_DB"])
        with psycopg.connect(self.postgres.url(), autocommit=True) as database:
            database.execute(sql.SQL("CREATE USER {} PASSWORD {}").format(role, password))
            database.execute(sql.SQL("CREATE DATABASE {} OWNER {}").format(name, role))
            database.execute("SELECT pg_reload_conf()")
