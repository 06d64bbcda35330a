"""A real S3 protocol on loopback, which can be told to fail some requests."""

import io
import logging
import threading
import uuid
from collections.abc import Callable

import pytest
from moto.server import create_backend_app
from werkzeug.serving import make_server

from sentcore.storage import s3_client

STATUS = {
    "SlowDown": "503 Slow Down",
    "InternalError": "500 Internal Server Error",
    "AccessDenied": "403 Forbidden",
}


class S3Server:
    def __init__(self):
        self._app = create_backend_app("s3")
        self._one_at_a_time = threading.Lock()  # S3 checks a condition and writes in one step
        # Given a request's method and path, each returns an S3 error code or None.
        self.fail_before: Callable[[str, str], str | None] | None = None
        self.fail_after: Callable[[str, str], str | None] | None = None  # the request takes effect
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self.http = make_server("127.0.0.1", 0, self, threaded=True)
        self.environment = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.http.port}",
            "AWS_ACCESS_KEY_ID": "testing",
            "AWS_SECRET_ACCESS_KEY": "testing",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def __call__(self, environ, start_response):
        request = environ["REQUEST_METHOD"], environ["PATH_INFO"]
        environ["wsgi.input"] = io.BytesIO(
            environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
        )
        with self._one_at_a_time:
            code = self.fail_before and self.fail_before(*request)
            if not code:
                code = self.fail_after and self.fail_after(*request)
                body = list(self._app(environ, (lambda *_: None) if code else start_response))
                if not code:
                    return body
        start_response(STATUS[code], [("Content-Type", "application/xml")])
        return [f"<Error><Code>{code}</Code><Message>as the test asked</Message></Error>".encode()]


@pytest.fixture(scope="session")
def s3_server():
    server = S3Server()
    threading.Thread(target=server.http.serve_forever, daemon=True).start()
    with pytest.MonkeyPatch.context() as patch:
        for name in ("AWS_PROFILE", "AWS_ENDPOINT_URL_S3", "AWS_SESSION_TOKEN", "AWS_REGION"):
            patch.delenv(name, raising=False)
        for name, value in server.environment.items():
            patch.setenv(name, value)
        yield server
    server.http.shutdown()


@pytest.fixture
def bucket(s3_server, monkeypatch):
    """The address of a new, empty bucket."""
    for name, value in s3_server.environment.items():
        monkeypatch.setenv(name, value)
    name = f"bucket-{uuid.uuid4().hex[:12]}"
    s3_client().create_bucket(Bucket=name)
    yield f"s3://{name}"
    s3_server.fail_before = s3_server.fail_after = None
