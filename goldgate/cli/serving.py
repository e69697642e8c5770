"""Commands that keep running: the server, a worker and the demo."""

import os

import click

from goldgate.cli.output import json_option, report
from workspace.errors import Refusal

port_option = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@port_option
@click.option("--workers", type=click.IntRange(1), default=2, show_default=True, help="Web processes.")
@json_option
def serve(host: str, port: int, workers: int) -> None:
    """Serve the pages and the API."""
    from goldgate import server
    from goldgate.startup import data_location, start_django

    listener = server.listen(host, port)
    start_django()
    from workspace.actions.accounts import invite_first_account
    from workspace.web.accounts import welcome_link

    url, secret = server.address_of(listener), invite_first_account()
    link = secret and welcome_link(url, secret)
    lines = [f"Goldgate is at {url}", f"Data: {data_location()}"]
    if link:
        lines.append(f"Create the first account with this one-time link:\n  {link}")
    report({"url": url, "data": data_location(), "first_account": link}, *lines)
    server.serve(listener, workers)


@click.command()
@click.option("--concurrency", type=click.IntRange(1), default=2, show_default=True, help="Jobs at once, with Redis.")
@click.option("--check", is_flag=True, help="Only tell whether a worker on this machine is alive.")
@click.option("--parent", type=int, hidden=True)
@json_option
def worker(concurrency: int, check: bool, parent: int | None) -> None:
    """Run imports, freezes, exports and evaluations."""
    from goldgate.startup import data_location, start_django

    start_django()
    from goldgate.worker import work
    from workspace.jobs.queue import a_worker_is_alive

    if not check:
        report({"data": data_location()}, f"Waiting for jobs. Data: {data_location()}")
        work(concurrency, parent)
    elif a_worker_is_alive(here=True):
        report({"alive": True}, "A worker on this machine is alive.")
    else:
        raise Refusal("No worker on this machine is alive.", alive=False)


@click.command()
@port_option
@json_option
def demo(port: int) -> None:
    """Serve an example with simulated data."""
    from goldgate import server
    from goldgate.home import home_folder, kept_secret
    from goldgate.startup import data_location, start_django

    listener = server.listen("127.0.0.1", port)
    for name in ("DATABASE_URL", "REDIS_URL", "GOLDGATE_URL", "GOLDGATE_SECRET_KEY"):
        os.environ.pop(name, None)
    os.environ |= {"GOLDGATE_HOME": str(home_folder() / "demo"), "GOLDGATE_DEMO": "1"}
    start_django()
    from goldgate.demo.seed import SIGN_INS, seed_demo

    password, url = kept_secret(home_folder() / "password", 9), server.address_of(listener)
    seed_demo(password)
    report(
        {"url": url, "data": data_location(), "users": SIGN_INS, "password": password},
        f"The demo is at {url}",
        f"Sign in as {', '.join(SIGN_INS[:-1])} or {SIGN_INS[-1]}, with the password {password}",
        "Its tickets are generated, and its agents and models are simulated.",
        f"Data: {home_folder()} (delete it to start again). Stop with Ctrl-C.",
    )
    server.serve(listener, workers=2)


COMMANDS = (demo, serve, worker)
