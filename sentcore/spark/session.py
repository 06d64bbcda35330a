"""Start Spark quietly, or join the one that spark-submit or the caller has started."""

import os
import re
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from importlib.resources import files
from pathlib import Path

from py4j.protocol import Py4JError, Py4JJavaError, Py4JNetworkError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException

from sentcore.batch.errors import RunFailedError
from sentcore.errors import UsageError

# Where S3 is. Credentials are not passed on: executors use their own.
FORWARDED = ("AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "AWS_REGION", "AWS_DEFAULT_REGION")
EVERYWHERE = ("spark.log.level", "spark.ui.showConsoleProgress", "spark.python.worker.memory")
PYTHON_ERROR = re.compile(r"^([\w.]+(?:Error|Exception)): (.*)$", re.MULTILINE)


def local_settings() -> dict[str, str]:
    lines = files(__package__).joinpath("local.conf").read_text(encoding="utf-8").splitlines()
    return dict(line.split(maxsplit=1) for line in lines if line and not line.startswith("#"))


@contextmanager
def spark_context(master: str | None = None, settings: Mapping[str, str] = {}) -> Iterator[SparkContext]:
    """A context that was running already is left running."""
    running = SparkContext._active_spark_context
    submitted = "PYSPARK_GATEWAY_PORT" in os.environ
    log = None
    if not running and not submitted:
        _find_java()
        descriptor, name = tempfile.mkstemp(prefix="sentcore-spark-", suffix=".log")
        os.close(descriptor)
        log = Path(name)
    context, failed = running, False
    try:
        if not context:
            with _errors_to(log) if log else nullcontext():
                context = _start(master, settings, submitted=submitted)
        yield context
    except (Py4JError, PySparkException, ConnectionError) as error:
        explained = _explain(error, log)
        failed = isinstance(explained, RunFailedError)
        raise explained from None
    finally:
        if context and not running:
            with suppress(Py4JError, OSError):
                context.stop()
        if log and not failed:
            log.unlink()


def _start(master: str | None, settings: Mapping[str, str], *, submitted: bool) -> SparkContext:
    if submitted:
        SparkContext._ensure_initialized()  # until then, SparkConf cannot see spark-submit's settings
    conf = SparkConf().setAll(list(settings.items()))
    if master:
        conf.setMaster(master)
    conf.setIfMissing("spark.app.name", "sentcore")
    local = conf.get("spark.master", "local").startswith("local")
    for key, value in local_settings().items():
        if local or key in EVERYWHERE:
            conf.setIfMissing(key, value)
    for name in FORWARDED:
        if name in os.environ:
            conf.setIfMissing(f"spark.executorEnv.{name}", os.environ[name])
    on_interrupt = signal.getsignal(signal.SIGINT)
    context = SparkContext(conf=conf)
    # pyspark's own handler calls the JVM from within the call that it interrupts. `stop` ends the jobs.
    if signal.getsignal(signal.SIGINT) is not on_interrupt:
        signal.signal(signal.SIGINT, on_interrupt)
    # When the JVM dies, this server would print a traceback of its own beside our message.
    context._accumulatorServer.handle_error = lambda request, address: None  # type: ignore[method-assign, assignment]
    if local:
        context.pythonExec = sys.executable
    elif not submitted:  # spark-submit has chosen already
        context.pythonExec = conf.get(
            "spark.pyspark.python", os.environ.get("PYSPARK_PYTHON", sys.executable)
        )
    return context


def _find_java() -> None:
    beside_python = Path(sys.prefix, "lib", "jvm")  # where conda puts it, and so does `make java`
    if not os.environ.get("JAVA_HOME") and beside_python.is_dir():
        os.environ["JAVA_HOME"] = str(beside_python)
    home = os.environ.get("JAVA_HOME")
    if not shutil.which(str(Path(home, "bin", "java")) if home else "java"):
        where = f"in JAVA_HOME ({home})" if home else "on the PATH"
        raise UsageError(f"Spark needs Java 17 or 21, and there is none {where}")


@contextmanager
def _errors_to(log: Path) -> Iterator[None]:
    """A JVM that starts within this block keeps the log as its standard error, and so do its workers."""
    sys.stderr.flush()
    original = os.dup(2)
    try:
        with log.open("ab") as file:
            os.dup2(file.fileno(), 2)
        yield
    finally:
        os.dup2(original, 2)
        os.close(original)


def _explain(error: Exception, log: Path | None) -> Exception:
    """The cause of a failure, out of the two stack traces that wrap it."""
    report = error.java_exception.toString() if isinstance(error, Py4JJavaError) else str(error)
    if isinstance(error, Py4JNetworkError | ConnectionError):
        report = "its JVM has gone, perhaps for lack of memory"
    causes = PYTHON_ERROR.findall(report.partition("Traceback (most recent call last)")[2])
    kind, cause = causes[-1] if causes else ("", report.partition("\n")[0])
    if kind.endswith(".UsageError"):
        return UsageError(cause)
    if kind == "ModuleNotFoundError":
        return UsageError(f"the executors' Python lacks a package ({cause}); ship one with --archives")
    cause = f"{kind}: {cause}" if kind and not kind.startswith("sentcore.") else cause
    where = f"\nSpark's log is in {log}" if log else ""
    return RunFailedError(f"the run failed in Spark: {cause}{where}")
