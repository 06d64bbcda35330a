"""The lease and the commit, on a disk and on S3."""

import itertools
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from sentcore.batch import lease as leases
from sentcore.batch import publish
from sentcore.batch.errors import BusyError, RunFailedError
from sentcore.batch.lease import Lease
from sentcore.batch.manifest import (
    STAGING,
    TABLES,
    Head,
    Holder,
    committed_batches,
    head_key,
    nearest_manifests,
)
from sentcore.batch.publish import commit, finish_interrupted, hold
from sentcore.batch.staging import new_run_id
from sentcore.batch.store import open_store
from sentcore.errors import UsageError
from sentcore.storage import read_bytes

DAY = "2024-03-01"
COUNTS = {"records_read": 2, "records_scored": 1, "records_rejected": 1}


class Killed(BaseException):
    pass


class DyingStore:
    """After so many writes its process is dead: nothing more reaches the store, clean-up included."""

    def __init__(self, store, writes):
        self._store, self._writes = store, writes

    def __getattr__(self, name):
        def write(*args):
            self._writes -= 1
            if self._writes < 0:
                raise Killed
            return getattr(self._store, name)(*args)

        return write if name in ("put", "swap", "copy", "delete") else getattr(self._store, name)


def stage_all(stage, edition):
    return [stage.write(table, "0", pa.table({"edition": [edition]})) for table in TABLES]


def publish_edition(store, edition, day=DAY):
    with hold(store, day, new_run_id()) as (lease, stage):
        commit(lease, stage, stage_all(stage, edition), COUNTS)


def editions_by_manifest(store):
    uris = [uri for batch in committed_batches(store.root) for files in batch.files.values() for uri in files]
    return [pq.read_table(pa.BufferReader(read_bytes(uri)))["edition"][0].as_py() for uri in uris]


def names_by_table(store):
    return [sorted(key.rpartition("/")[2] for key in store.sizes(table)) for table in TABLES]


def put_holder(store, **fields):
    holder = Holder("other", "elsewhere", 1, time.time())._replace(**fields)
    store.put(head_key(DAY), Head(None, holder).encode())


@pytest.fixture
def short_lease(monkeypatch):
    monkeypatch.setattr(leases, "LEASE_SECONDS", 0)
    monkeypatch.setattr(leases, "RENEW_SECONDS", 3600)


def test_a_kill_at_every_step_leaves_one_whole_batch(store, short_lease, monkeypatch):
    monkeypatch.setattr(publish, "STORE_THREADS", 1)
    publish_edition(store, -1)
    standing, outcomes = -1, []
    for step in itertools.count():
        killed = True
        with suppress(Killed):
            publish_edition(DyingStore(store, step), step)
            killed = False
        seen = editions_by_manifest(store)
        assert seen in ([standing] * 7, [step] * 7)
        standing = seen[0]
        globbed = names_by_table(store)
        assert all(len(set(names) - {"_SUCCESS"}) <= 1 for names in globbed)
        if all("_SUCCESS" in names for names in globbed):
            assert len({tuple(names) for names in globbed}) == 1
        finish_interrupted(store, new_run_id())  # as the next run does, whatever its date
        [batch] = committed_batches(store.root)
        name = batch.files["runs"][0].removeprefix(store.uri(f"runs/batch_date={DAY}/"))
        assert names_by_table(store) == [[name, "_SUCCESS"]] * 7
        outcomes.append(standing == step)
        for key in store.sizes(STAGING):  # so that every round has the same steps
            assert standing != step
            store.delete(key)
        if not killed:
            break
    assert outcomes == [False] * 9 + [True] * (len(outcomes) - 9)
    assert len(outcomes) > 40


def test_files_that_we_did_not_write_stay(store):
    theirs = f"documents/batch_date={DAY}/theirs.parquet"
    store.put(theirs, b"theirs")
    publish_edition(store, 1)
    publish_edition(store, 2)
    assert store.read(theirs) == b"theirs"
    assert editions_by_manifest(store) == [2] * 7


@pytest.mark.parametrize("fault", ["counts", "file"])
def test_what_does_not_verify_is_not_published(store, fault):
    publish_edition(store, 1)
    with hold(store, DAY, new_run_id()) as (lease, stage), pytest.raises(RunFailedError):
        files = stage_all(stage, 2)
        if fault == "file":
            store.put(stage.key(files[2]), b"cut")
        commit(lease, stage, files, COUNTS | {"records_read": 2 + (fault == "counts")})
    assert editions_by_manifest(store) == [1] * 7


def test_a_second_live_run_is_refused_but_not_on_another_date(store, monkeypatch):
    monkeypatch.setattr(leases, "RENEW_SECONDS", 0.1)
    with hold(store, DAY, "first") as (lease, stage):
        with pytest.raises(BusyError, match="first"):
            publish_edition(store, 2)
        publish_edition(store, 3, "2024-03-02")
        commit(lease, stage, stage_all(stage, 1), COUNTS)
    assert editions_by_manifest(store) == [1] * 7 + [3] * 7


def test_a_run_paused_past_its_lease_cannot_commit(store, short_lease):
    with hold(store, DAY, "paused") as (lease, stage):
        publish_edition(store, 2)
        with pytest.raises(BusyError, match="taken batch"):
            commit(lease, stage, stage_all(stage, 1), COUNTS)
    assert editions_by_manifest(store) == [2] * 7
    assert all(len(names) == 2 for names in names_by_table(store))


def test_a_dead_process_on_this_machine_is_not_waited_for(store, monkeypatch):
    monkeypatch.setattr(Lease, "_outwait", lambda *_: pytest.fail("waited"))
    with subprocess.Popen([sys.executable, "-c", ""]) as dead:
        pass
    put_holder(store, host=leases.this_host(), pid=dead.pid)
    publish_edition(store, 1)
    assert editions_by_manifest(store) == [1] * 7


def test_a_silent_holder_expires_whatever_its_clock_says(store, monkeypatch):
    monkeypatch.setattr(leases, "LEASE_SECONDS", 0.2)
    put_holder(store, renewed_at=time.time() + 3600)
    publish_edition(store, 1)
    assert editions_by_manifest(store) == [1] * 7


def test_racing_updates_are_all_kept(store):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda n: store.update("log", lambda old: (old or b"") + bytes([n])), range(8)))
    assert sorted(store.read("log")) == list(range(8))


def test_s3_that_throttles_fails_and_loses_answers(bucket, s3_server):
    store, requests = open_store(f"{bucket}/out"), itertools.count()
    s3_server.fail_before = lambda *_: {0: "SlowDown", 10: "InternalError"}.get(next(requests) % 20)
    head_writes = itertools.count()
    s3_server.fail_after = lambda method, path: (
        "InternalError"
        if method == "PUT" and path.endswith(".json") and next(head_writes) in (0, 2)
        else None
    )
    publish_edition(store, 1)
    assert editions_by_manifest(store) == [1] * 7
    assert next(head_writes) > 3


def test_a_folder_that_cannot_be_written_is_found_at_once(bucket, s3_server, tmp_path):
    s3_server.fail_before = lambda method, _: "AccessDenied" if method == "PUT" else None
    (tmp_path / "file").touch()
    for folder in (f"{bucket}/out", "s3://no-such-bucket/out", tmp_path / "file"):
        with pytest.raises(UsageError, match="cannot write to"):
            publish_edition(open_store(folder), 1)


@pytest.mark.parametrize("code", ["SlowDown", "InternalError"])
def test_an_outage_is_not_called_a_mistake(bucket, s3_server, monkeypatch, code):
    monkeypatch.setattr("sentcore.storage.S3_ATTEMPTS", 2)
    monkeypatch.setenv("AWS_SDK_UA_APP_ID", "two-attempts")  # other settings, so another client
    s3_server.fail_before = lambda *_: code
    with pytest.raises(OSError, match="cannot write to"):
        publish_edition(open_store(bucket), 1)
    with pytest.raises(OSError, match="cannot read"):
        read_bytes(f"{bucket}/terms.csv")


def test_the_window_is_the_nearest_batches(tmp_path):
    store = open_store(tmp_path)
    dates = ["2023-01-01", "2024-02-28", DAY, "2024-03-02", "2024-03-04", "2025-01-01"]
    for day in set(dates) - {"2024-03-02"}:
        publish_edition(store, 1, day)
    assert [near.batch_date for near in nearest_manifests(store, dates, DAY, 2)] == [
        "2024-02-28",
        "2024-03-04",
    ]


def test_a_head_of_format_1_opens(tmp_path):
    head = """{"format_version": 1, "lease": {"run_id": "r", "host": "h", "pid": 1, "renewed_at": 0.0},
      "manifest": {"batch_date": "2024-03-01", "revision": "r", "run": {"records_read": 1},
        "files": [{"table": "documents", "name": "a.parquet", "rows": 1, "size": 9, "part": "a"}],
        "staging": "s", "staged": ["documents/batch_date=2024-03-01/a.parquet"], "obsolete": []}}"""
    open_store(tmp_path).put("_sentcore/batches/2024-03-01.json", head.encode())
    [batch] = committed_batches(tmp_path)
    assert batch.files["documents"] == [f"{tmp_path}/s/documents/batch_date=2024-03-01/a.parquet"]
    assert batch.run == {"records_read": 1}


def test_a_newer_format_or_another_folder_is_refused(tmp_path):
    with pytest.raises(UsageError, match="holds no batches"):
        committed_batches(tmp_path)
    open_store(tmp_path).put(head_key(DAY), b'{"format_version": 2}')
    with pytest.raises(UsageError, match="newer release"):
        committed_batches(tmp_path)
