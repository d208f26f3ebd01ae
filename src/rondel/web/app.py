"""The studio's routes. They are the page's own, and no stable interface."""

import mimetypes
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path as FilePath
from typing import Annotated, Any, Literal

from fastapi import Body, FastAPI, Path, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import Field

from rondel.api.forms import forms
from rondel.errors import RondelError
from rondel.verse.domain import form_language
from rondel.web.draft import Draft, Strict
from rondel.web.edits import Edit, Rebrief, Retitle, SetText
from rondel.web.exports import export
from rondel.web.guard import MAX_BODY, Guard
from rondel.web.intake import Start
from rondel.web.store import NAME, History, PieceStore
from rondel.web.stream import streamed
from rondel.web.uploads import from_upload
from rondel.web.view import view_of
from rondel.web.writing import DraftWriter, Scope

Name = Annotated[str, Path(pattern=NAME)]
Upload = Annotated[bytes, Body(media_type="application/octet-stream")]
Json = dict[str, Any]


class Seen(Strict):
    """What a tab is showing. If another has since changed the piece, this one goes on with a copy of its own."""

    stamp: str
    draft: Draft
    width: int = 800


class Editing(Seen):
    edit: Annotated[Edit, Field(discriminator="do")] | Literal["undo", "redo"]


class Writing(Seen):
    scope: Scope


class Asking(Seen):
    at: int


def create_app(store: PieceStore, writer: DraftWriter, keys: Sequence[str], closing: Callable[[], bool]) -> FastAPI:
    """A request must have one of the `keys`. `closing` says whether the server has been told to stop."""
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard, keys=keys)

    @app.exception_handler(RondelError)
    def refuse(request: Request, error: RondelError) -> Response:
        return JSONResponse({"error": str(error)}, 400)

    @app.exception_handler(RequestValidationError)
    def malformed(request: Request, error: RequestValidationError) -> Response:
        if (first := error.errors()[0])["loc"][0] == "path":
            return JSONResponse({"error": "there is no such piece"}, 404)
        return JSONResponse({"error": f"{str(first['loc'][-1])!a}: {first['msg']}"}, 422)

    def shown(work: History, name: str, view: Json) -> Json:
        state = {"name": name, "stamp": work.stamp, "undo": len(work.past) > 1, "redo": bool(work.future)}
        return state | {"draft": work.draft.model_dump(mode="json"), "view": view}

    def saved(work: History, name: str = "", stamp: str = "", width: int = 800) -> Json:
        view = view_of(work.draft, width)  # first, so that what cannot be shown is not kept
        name, work = store.save(work, name, stamp)
        return shown(work, name, view)

    def current(name: str, seen: Seen) -> History:
        try:
            work = store.load(name)
        except RondelError:
            return History(past=(seen.draft,))
        return work if work.stamp == seen.stamp else work.as_it_was(seen.draft)

    def listed() -> Iterator[Json]:
        for name in store.names():
            try:
                draft = store.load(name).draft
            except RondelError:
                yield {"name": name, "kind": "", "title": "A piece that cannot be opened"}
            else:
                opening = "" if draft.kind == "tune" else next(filter(None, draft.parts), "")
                yield {"name": name, "kind": draft.kind, "title": draft.title.strip() or opening or "Untitled"}

    @app.get("/api/home")
    def home() -> Json:
        named = [
            {"name": name, "domain": form.domain, "about": form.about}
            for name, form in forms().items()
            if not form_language(name)
        ]
        return {"forms": named, "works": list(listed()), "limit": MAX_BODY}

    @app.post("/api/works")
    def start(request: Start) -> Json:
        return saved(History(past=(request.draft(),)))

    @app.post("/api/uploads")
    def upload(content: Upload, name: str = "", number: int | None = None) -> Json:
        found = from_upload(name, content, number)
        return {"titles": found} if isinstance(found, list) else saved(History(past=(found,)))

    @app.get("/api/works/{name}")
    def load(name: Name, width: int = 800) -> Json:
        work = store.load(name)
        return shown(work, name, view_of(work.draft, width))

    @app.delete("/api/works/{name}")
    def delete(name: Name) -> None:
        store.delete(name)

    @app.post("/api/works/{name}/edit")
    def edit(name: Name, request: Editing) -> Json:
        work, change = current(name, request), request.edit
        if isinstance(change, str):
            work = work.undone() if change == "undo" else work.redone()
        else:
            typed = f"part {change.at}" if isinstance(change, SetText) and change.typed else ""
            work = work.then(change.apply(work.draft), change.do if isinstance(change, Retitle | Rebrief) else typed)
        return saved(work, name, request.stamp, request.width)

    @app.post("/api/works/{name}/write")
    def write(name: Name, request: Writing) -> Response:
        work = current(name, request)
        return streamed(
            lambda tell: writer.write(work.draft, request.scope, tell),
            lambda draft: {"work": saved(work.then(draft), name, request.stamp, request.width)},
            closing,
        )

    @app.post("/api/works/{name}/candidates")
    def candidates(name: Name, request: Asking) -> Response:
        return streamed(
            lambda tell: writer.candidates(request.draft, request.at, tell), lambda found: {"found": found}, closing
        )

    @app.post("/api/exports/{extension}")
    def download(extension: str, draft: Draft) -> Response:
        return Response(export(draft, extension), media_type="application/octet-stream")

    for suffix, kind in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(kind, suffix)  # the registry of Windows may say otherwise
    app.mount("/", StaticFiles(directory=FilePath(__file__).parent / "static", html=True))
    return app
