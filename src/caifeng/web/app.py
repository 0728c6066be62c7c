"""Puts the routes together, and turns failures into answers."""

import mimetypes
import re
from dataclasses import dataclass
from pathlib import Path

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from caifeng.errors import CaifengError, NotFoundError, UsageError
from caifeng.output.html import STATIC
from caifeng.version import __version__
from caifeng.web import collect, films, home, news, reports, shop, uploads, watch
from caifeng.web.context import catching_up
from caifeng.web.guard import Guard
from caifeng.web.view import View
from caifeng.workspace.background.uploads import without_paths


@dataclass
class Problem:
    detail: str


_REFUSED: dict[int | str, dict[str, object]] = {"4XX": {"model": Problem, "description": "Refused"}}
_FILM_OFFERED = re.compile(r"\n  (f\d+) +(.*)")


def create_app(folder: Path, token: str | None = None) -> ASGIApp:
    """The app for one workspace, ready for any ASGI server."""
    # FastAPI's own pages of documentation load scripts from another host.
    app = FastAPI(title="caifeng", version=__version__, docs_url=None, redoc_url=None, redirect_slashes=False)
    app.state.folder, app.state.idle = folder, []
    for part in (home, collect, uploads, reports, films, news, shop, watch):
        app.include_router(part.api, prefix="/api", dependencies=[Depends(catching_up)], responses=_REFUSED)
        app.include_router(part.pages, include_in_schema=False)
    # The registry of Windows often names other types, and browsers then refuse the files.
    for suffix, kind in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(kind, suffix)
    app.mount("/static", StaticFiles(directory=STATIC))
    for failure in (CaifengError, HTTPException, RequestValidationError, ValidationError, UnicodeEncodeError):
        app.add_exception_handler(failure, _explain)
    return Guard(_without_blanks(app), token)


def _without_blanks(app: ASGIApp) -> ASGIApp:
    """A form sends its empty fields too, and means nothing by them."""

    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        filled = re.sub(rb"(?<![^&])[^&=]*=(&|$)", b"", scope.get("query_string", b""))
        await app({**scope, "query_string": filled}, receive, send)

    return call


def _explain(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, HTTPException):
        status, detail, headers = error.status_code, f"{error.detail.rstrip('.')}.", error.headers
    elif isinstance(error, RequestValidationError | ValidationError):
        status, detail = 422, " ".join(f"{(one['loc'] or ['input'])[-1]}: {one['msg']}." for one in error.errors())
    elif isinstance(error, UnicodeEncodeError):  # JSON can spell what no text holds
        status, detail = 400, "The request holds half of a surrogate pair."
    else:
        missing = request.method == "GET" or isinstance(error, NotFoundError)
        status = 400 if isinstance(error, UsageError) else 404 if missing else 409
        detail = re.sub(r"^--([a-z-]+)", lambda option: option[1].replace("-", "_"), str(error))  # here a parameter
        detail = without_paths(request.app.state.folder, detail)
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status, headers)
    films = dict(_FILM_OFFERED.findall(detail))
    return View(request).page(
        "problem", status, detail=_FILM_OFFERED.sub("", detail), films=films, missing=status == 404
    )
