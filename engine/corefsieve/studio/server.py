"""The studio's HTTP server. It listens on the loopback interface and requires the same origin and a token."""

import logging
import re
import secrets
import sys
import webbrowser
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass, field
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from threading import Lock, Thread
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.urls import path
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_POST, require_safe
from pydantic import ConfigDict, Json, TypeAdapter, ValidationError, validate_call
from waitress.server import create_server as create_waitress_server

from corefsieve.errors import CorefsieveError
from corefsieve.studio.api import ACTIONS
from corefsieve.studio.files import ConflictError
from corefsieve.studio.session import Session

HOST = "127.0.0.1"
MAX_UPLOAD_BYTES = 200_000_000
_MAX_PORT = 65535
_EDITOR_FILES = ("ace.js", "mode-yaml.js", "ext-searchbox.js")
_CONTENT_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_STATIC_PATH_PATTERN = re.compile(r"/[\w-]+\.(?:css|js)")
# The Ace editor injects inline styles and data: images.
_CONTENT_SECURITY_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'"
)
_ARGUMENTS_ADAPTER: TypeAdapter[dict[str, Any]] = TypeAdapter(Json[dict[str, Any]])
_VALIDATED_ACTIONS = {
    name: validate_call(config=ConfigDict(arbitrary_types_allowed=True))(action) for name, action in ACTIONS.items()
}


@dataclass
class Credentials:
    """The secrets of one server.

    Attributes:
        token: Authorizes any request.
        launch_token: Can be exchanged for `token` once. The browser's command line, which other users can read, has
            only this one.
    """

    token: str = field(default_factory=secrets.token_hex)
    launch_token: str | None = field(default_factory=secrets.token_hex)


def require_token(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Django middleware that requires the token, as a `token` parameter or an `Authorization: token ...` header.

    Only scripts and style sheets are exempt. A cookie would be unsafe, as browsers send it to every port of the host.
    """

    def check_token(request: HttpRequest) -> HttpResponse:
        credentials: Credentials = request.META["corefsieve.credentials"]
        token = request.GET.get("token") or request.headers.get("Authorization", "").removeprefix("token ")
        if constant_time_compare(token, credentials.token) or _STATIC_PATH_PATTERN.fullmatch(request.path):
            return get_response(request)
        if credentials.launch_token and constant_time_compare(token, credentials.launch_token):
            credentials.launch_token = None
            return HttpResponseRedirect(f"/?token={credentials.token}")
        message = "The token is missing or wrong. Open the address that 'corefsieve studio' printed."
        if request.method == "POST":
            return JsonResponse({"error": message}, status=403)
        return HttpResponse(message, "text/plain", status=403)

    return check_token


def require_same_origin(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Django middleware that rejects cross-origin requests by their `Origin` and `Sec-Fetch-Site` headers.

    `request.get_host()` also validates the host against `ALLOWED_HOSTS`, which prevents DNS rebinding.
    """

    def check_origin(request: HttpRequest) -> HttpResponse:
        expected_origin = f"http://{request.get_host()}"
        fetch_site, origin = (
            request.headers.get("Sec-Fetch-Site", "none"),
            request.headers.get("Origin", expected_origin),
        )
        if origin != expected_origin or fetch_site not in ("same-origin", "none"):
            return HttpResponse("The studio answers only its own page.", "text/plain", status=403)
        response = get_response(request)
        response["Content-Security-Policy"], response["Cache-Control"] = _CONTENT_SECURITY_POLICY, "no-store"
        return response

    return check_origin


def _list_assets() -> dict[str, Path]:
    spec = find_spec("django_ace")
    assert spec and spec.origin
    editor_directory, page_directory = (
        Path(spec.origin).parent / "static/django_ace/ace",
        Path(str(files("corefsieve.studio"))) / "page",
    )
    return {
        file.name: file for file in (*page_directory.iterdir(), *(editor_directory / name for name in _EDITOR_FILES))
    }


@require_safe  # type: ignore[untyped-decorator]
def serve_asset(request: HttpRequest, name: str = "index.html") -> HttpResponse:
    """Serve a static file of the page or of the Ace editor."""
    if not (file := _list_assets().get(name)):
        return HttpResponse("There is no such page.", "text/plain", status=404)
    return HttpResponse(file.read_bytes(), f"{_CONTENT_TYPES[file.suffix]}; charset=utf-8")


@require_POST  # type: ignore[untyped-decorator]
def dispatch_action(request: HttpRequest, name: str) -> HttpResponse:
    """Validate the JSON body and run the action `name`. Errors have status 400, and save conflicts 409."""
    # CSRF protection: a form cannot send this content type, and a cross-origin script needs a CORS preflight.
    if request.content_type != "application/json" or name not in ACTIONS:
        return JsonResponse({"error": "expected JSON for one of the studio's actions"}, status=400)
    session, lock = request.META["corefsieve.studio"]
    try:
        arguments = _ARGUMENTS_ADAPTER.validate_python(request.body)
        # `check` is read-only and can be slow, so it runs without the session lock and never blocks a save.
        with nullcontext() if name == "check" else lock:
            return JsonResponse(_VALIDATED_ACTIONS[name](session, **arguments))
    except ValidationError as error:
        return JsonResponse({"error": f"bad request: {error.errors()[0]['msg']}"}, status=400)
    except CorefsieveError as error:
        return JsonResponse({"error": str(error)}, status=409 if isinstance(error, ConflictError) else 400)
    except OSError as error:
        return JsonResponse({"error": f"{error.filename}: {error.strerror}"}, status=400)


urlpatterns = [path("", serve_asset), path("api/<str:name>", dispatch_action), path("<str:name>", serve_asset)]


def create_server(session: Session, credentials: Credentials, port: int = 0) -> Any:
    """Return a waitress server for `session` that is bound but not yet running. Port 0 selects a free port.

    Raises:
        CorefsieveError: `port` is out of range or cannot be bound.
    """
    if not settings.configured:
        settings.configure(
            ALLOWED_HOSTS=[HOST, "localhost"],
            DATA_UPLOAD_MAX_MEMORY_SIZE=None,
            LOGGING_CONFIG=None,
            MIDDLEWARE=[
                "django.middleware.security.SecurityMiddleware",
                f"{__name__}.require_same_origin",
                f"{__name__}.require_token",
            ],
            ROOT_URLCONF=__name__,
            SECRET_KEY=secrets.token_hex(),
            TIME_ZONE=None,
            USE_I18N=False,
        )
        for name, level in (("django", "ERROR"), ("django.security", "CRITICAL"), ("waitress", "ERROR")):
            logging.getLogger(name).setLevel(level)
    django_application, session_and_lock = get_wsgi_application(), (session, Lock())

    def handle_request(environment: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        response: Iterable[bytes] = django_application(
            environment | {"corefsieve.studio": session_and_lock, "corefsieve.credentials": credentials}, start_response
        )
        return response

    if port > _MAX_PORT:
        raise CorefsieveError(f"--port must be <= {_MAX_PORT}, got {port}")
    try:
        return create_waitress_server(handle_request, host=HOST, port=port, max_request_body_size=MAX_UPLOAD_BYTES)
    except OSError as error:
        raise CorefsieveError(f"can't listen on port {port}: {error.strerror}; choose another with --port") from None


def run_server(session: Session, port: int, open_browser: bool) -> None:
    """Print the studio's URL, optionally open it in the browser, and serve until interrupted."""
    credentials = Credentials()
    server = create_server(session, credentials, port)
    address = f"http://{HOST}:{server.effective_port}/?token="
    print(address + credentials.token, flush=True)
    print(f"The studio is at that address, and saves to {session.files.directory}. Ctrl+C stops it.", file=sys.stderr)
    if open_browser:
        Thread(target=webbrowser.open, args=[f"{address}{credentials.launch_token}"], daemon=True).start()
    server.run()
