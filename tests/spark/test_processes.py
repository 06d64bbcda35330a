"""Real processes on loopback: the command itself, spark-submit, and a standalone cluster.

With SENTCORE_TEST_ARCHIVE set to the archive of `make dist`, the executors run from it.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil
import pyspark
import pytest

from sentcore.model_files import gather
from sentcore.options import Options
from tests.spark.corpus import MONDAY, assert_consistent, column, content, write_lines, write_many

ROOT = Path(__file__).parents[2]
SPARK_HOME = Path(pyspark.__file__).parent
COMMAND = [sys.executable, "-c", "import sys; from sentcore.cli.main import main; sys.exit(main())"]
PATIENCE_SECONDS = 900


@contextmanager
def started(*command, environment=None, **options):
    """A process, which ends with all of its children when the block does."""
    spark = {"SPARK_HOME": str(SPARK_HOME), "SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    env = os.environ | spark | (environment or {})
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    with subprocess.Popen(
        list(map(str, command)), env=env, text=True, start_new_session=True, **options
    ) as process:
        try:
            yield process
        finally:
            kill(process)


def kill(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def at_second_finished_shard(s3_server, action):
    markers = []

    def watch(method, path):
        if method == "PUT" and "/shards/" in path:
            markers.append(path)
            if len(markers) == 2:
                action()

    s3_server.fail_before = watch


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_many(tmp_path_factory.mktemp("corpus") / "in.jsonl", 600)


@pytest.fixture
def clean_run(sentcore, corpus):
    sentcore("score", corpus, "--output", corpus.parent / "out", "--date", MONDAY)
    return content(corpus.parent / "out")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture
def cluster(context, tmp_path, bucket):
    """A master's address, and its two workers. They have S3 credentials, but do not know where S3 is."""
    port, page = free_port(), free_port()
    master = f"spark://127.0.0.1:{port}"
    options = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dspark.master.rest.enabled=false"
    environment = {"SPARK_DAEMON_JAVA_OPTS": options, "SPARK_LOCAL_DIRS": str(tmp_path)}
    with ExitStack() as stack, (tmp_path / "cluster.log").open("w") as log:

        def daemon(name, *arguments):
            command = (
                "env",
                "-u",
                "AWS_ENDPOINT_URL",
                SPARK_HOME / "bin/spark-class",
                f"org.apache.spark.deploy.{name}",
            )
            process = started(
                *command, "--host", "127.0.0.1", *arguments, environment=environment, stdout=log, stderr=log
            )
            return stack.enter_context(process)

        daemon("master.Master", "--port", port, "--webui-port", page)
        sizes = "--cores", 1, "--memory", "1g"
        workers = [
            daemon(
                "worker.Worker", *sizes, "--webui-port", free_port(), "--work-dir", tmp_path / name, master
            )
            for name in ("one", "two")
        ]
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline and all(worker.poll() is None for worker in workers):
            with (
                suppress(OSError, ValueError),
                build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{page}/json/") as answer,
            ):
                if json.load(answer)["aliveworkers"] == 2:
                    break
            time.sleep(0.5)
        else:
            pytest.fail((tmp_path / "cluster.log").read_text())
        yield master, workers


def test_a_killed_run_is_resumed_without_unlocking(sentcore, corpus, clean_run, bucket, s3_server, tmp_path):
    (config := tmp_path / "four-shards.toml").write_text("[spark]\ndefault.parallelism = 4")
    arguments = "score", corpus, "--output", f"{bucket}/out", "--date", MONDAY
    with started(*COMMAND, *arguments, "--master", "local[1]", "--config", config) as run:
        at_second_finished_shard(s3_server, lambda: kill(run))
        _, errors = run.communicate(timeout=PATIENCE_SECONDS)
    assert run.returncode == -signal.SIGKILL, errors
    assert [line.split()[2] for line in errors.splitlines() if " scored " not in line] == [
        "reading",
        "scoring",
    ]
    assert not any(content(f"{bucket}/out").values())
    summary = sentcore(*arguments)
    assert 0 < summary["shards_resumed"] < summary["shards"]
    assert content(f"{bucket}/out") == clean_run


@pytest.mark.parametrize(("victim", "status"), [("driver", 130), ("JVM", 1)])
def test_an_interrupt_or_a_dead_jvm_gives_no_traceback(context, corpus, tmp_path, victim, status):
    with started(
        *COMMAND, "score", corpus, "--output", tmp_path, environment={"TMPDIR": str(tmp_path)}
    ) as run:
        assert any("scoring" in line for line in run.stderr)
        if victim == "driver":
            run.send_signal(signal.SIGINT)
        else:
            psutil.Process(run.pid).children()[0].kill()
        errors = run.stderr.read()
        assert run.wait() == status
    assert errors.startswith("sentcore: ") and len(errors.splitlines()) <= 2
    assert not any(content(tmp_path).values())


def test_a_jvm_that_dies_as_the_model_is_pickled_gives_no_traceback(context, corpus, tmp_path):
    dying = (
        "import psutil, pyspark; reduce = pyspark.Broadcast.__reduce__; "
        "end = lambda jvm: (jvm.kill(), jvm.wait()); "
        "pyspark.Broadcast.__reduce__ = lambda self: end(psutil.Process().children()[0]) and reduce(self); "
    )
    command = [*COMMAND[:-1], dying + COMMAND[-1], "score", corpus, "--output", tmp_path]
    with started(*command, environment={"TMPDIR": str(tmp_path)}) as run:
        errors = run.stderr.read()
        assert run.wait() == 1
    assert "its JVM has gone" in errors and "Traceback" not in errors


def test_a_cluster_that_loses_a_worker(cluster, corpus, clean_run, bucket, s3_server, tmp_path):
    master, workers = cluster
    (model := tmp_path / "model").mkdir()
    for name, data in gather(Options()).items():
        (model / name).write_bytes(data)
    submit = [
        SPARK_HOME / "bin/spark-submit",
        "--master",
        master,
        "--properties-file",
        ROOT / "conf/cluster.conf",
    ]
    archive = os.environ.get("SENTCORE_TEST_ARCHIVE")
    for setting in (
        "spark.executor.memory=512m",
        "spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1",
        "spark.driver.extraJavaOptions=-XX:TieredStopAtLevel=1",
        "spark.ui.enabled=false",
        "spark.default.parallelism=4",
        f"spark.pyspark.driver.python={sys.executable}",
        f"spark.pyspark.python={'./environment/bin/python' if archive else sys.executable}",
    ):
        submit += ["--conf", setting]
    if archive:
        submit += ["--archives", f"{Path(archive).resolve()}#environment"]
    at_second_finished_shard(s3_server, lambda: kill(workers[0]))
    arguments = corpus, "--output", f"{bucket}/out", "--date", MONDAY, "--model", model
    with started(
        *submit, ROOT / "jobs/score_corpus.py", *arguments, stderr=subprocess.STDOUT, cwd=tmp_path
    ) as run:
        for line in run.stdout:
            if "reading 1 input file" in line:
                shutil.rmtree(model)  # only the driver has seen it
            print(line, end="")
        assert run.wait() == 0
    assert workers[0].poll() == -signal.SIGKILL
    assert not model.exists()
    assert content(f"{bucket}/out") == clean_run
    assert_consistent(f"{bucket}/out")


def test_aggregate_under_spark_submit(sentcore, tmp_path):
    out, aliases = tmp_path / "out", tmp_path / "aliases.csv"
    sentcore("score", write_lines(tmp_path / "in.jsonl", "a"), "--output", out)
    aliases.write_text("alias,entity\nNorvane,Brightwell\n")
    submit = SPARK_HOME / "bin/spark-submit", "--properties-file", ROOT / "conf/local.conf"
    with started(*submit, ROOT / "jobs/aggregate_entities.py", out, "--aliases", aliases) as run:
        output = run.communicate(timeout=PATIENCE_SECONDS)
    assert run.returncode == 0, output
    assert "name:brightwell" in column(out, "entities", "entity_id")


def test_without_java_one_line_says_so(tmp_path):
    arguments = "score", write_lines(tmp_path / "in.jsonl", "a"), "--output", tmp_path / "out"
    with started(*COMMAND, *arguments, environment={"JAVA_HOME": str(tmp_path)}) as run:
        _, errors = run.communicate(timeout=PATIENCE_SECONDS)
    assert (run.returncode, errors.count("\n")) == (2, 1)
    assert "needs Java" in errors
