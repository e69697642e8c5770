import io
import json
import signal
import sys
import threading
from datetime import timedelta

import pytest
import redis
from django.utils import timezone

from tests.support.servers import Redis
from workspace.jobs.claim import Claim
from workspace.jobs.files import file_parts, store_file
from workspace.jobs.queue import WAKE_TASK, a_worker_is_alive, announce_worker, celery_app, sweep, wake_a_worker
from workspace.models import Job, StoredFile, Worker


@pytest.fixture
def broker(settings):
    with Redis.running() as server:
        settings.REDIS_URL = server.url()
        celery_app.cache_clear()
        yield server
    celery_app.cache_clear()


def test_a_wake_up_follows_the_commit_and_carries_no_data(broker, ask, django_capture_on_commit_callbacks):
    path = list(sys.path)
    with redis.Redis.from_url(broker.url()) as client:
        with django_capture_on_commit_callbacks(execute=True):
            ask()
            assert client.llen("goldgate") == 0
        (message,) = map(json.loads, client.lrange("goldgate", 0, -1))
    assert [message["headers"][name] for name in ("task", "argsrepr", "kwargsrepr")] == [WAKE_TASK, "()", "{}"]
    assert sys.path == path


def test_another_programs_celery_settings_do_not_divert_the_wake_up(broker, monkeypatch):
    monkeypatch.setenv("CELERY_BROKER_URL", broker.url().replace("/0", "/1"))
    wake_a_worker()
    with redis.Redis.from_url(broker.url()) as client:
        assert client.llen("goldgate") == 1


def test_the_certificate_of_a_redis_with_tls_is_checked(broker, settings):
    settings.REDIS_URL = broker.url().replace("redis:", "rediss:")
    assert celery_app().connection_for_write().ssl == {"ssl_cert_reqs": "required"}


def test_a_redis_that_is_full_does_not_fail_the_request(broker, caplog):
    with redis.Redis.from_url(broker.url()) as client:
        client.config_set("maxmemory", 1)
    wake_a_worker()
    assert "Redis cannot be reached" in caplog.text


def test_a_redis_that_hangs_does_not_hang_the_request(broker, caplog):
    wake_a_worker()
    request = threading.Thread(target=wake_a_worker)
    broker.process.send_signal(signal.SIGSTOP)
    try:
        request.start()
        request.join(60)
        assert "Redis cannot be reached" in caplog.text
    finally:
        broker.process.send_signal(signal.SIGCONT)


def test_the_sweep_deletes_the_files_that_no_job_needs(ask):
    waiting, ended = ask(), ask()
    Job.objects.filter(pk=ended.pk).update(state="done")  # Its worker died before it could delete the upload.
    old, recent = (store_file("export.zip", io.BytesIO(b"zip")) for _ in range(2))
    StoredFile.objects.filter(pk__in=[old.pk, waiting.upload_id]).update(created_at=timezone.now() - timedelta(days=2))
    sweep()
    assert set(StoredFile.objects.all()) == {waiting.upload, recent}


def test_a_file_of_several_parts_comes_back_whole(db):
    data = bytes(range(251)) * 20_000
    parts = list(file_parts(store_file("large.csv", io.BytesIO(data))))
    assert len(parts) > 1
    assert b"".join(parts) == data


def test_a_worker_is_alive_while_it_sweeps_or_works(ask):
    def alive():
        return a_worker_is_alive(), a_worker_is_alive(here=True)

    announce_worker()
    assert alive() == (True, True)
    Worker.objects.update(name="another-machine")
    assert alive() == (True, False)
    Worker.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    assert alive() == (False, False)
    Claim.take(ask())
    assert alive() == (True, True)
