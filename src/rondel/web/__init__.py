"""The studio: a local page on which a form is edited by hand while the piece follows."""

import logging
import socket
import webbrowser
from pathlib import Path

from platformdirs import user_data_path

from rondel.errors import RondelError, require, require_extra
from rondel.files import StrPath
from rondel.models.profile import choose_profile

PORT = 8712


def studio(
    *, port: int = PORT, browser: bool = True, folder: StrPath | None = None, model: StrPath | None = None,
    effort: str = "normal",
) -> None:  # fmt: skip
    """Serve the studio on this machine alone, until interrupted. Port 0 is any that is free.

    Work is kept in `folder`, or else in the user's data folder. `model` and `effort` are as for `poem`. The
    address is logged, and has a key without which nothing can be read or changed.
    """
    require_extra("studio", "the studio", "fastapi", "uvicorn")
    import uvicorn

    from rondel.web.app import create_app
    from rondel.web.store import PieceStore
    from rondel.web.writing import DraftWriter

    require(0 <= port < 2**16, "the port must be from 0 to 65535")
    choose_profile(None, model, effort)
    store = PieceStore(Path(folder or user_data_path("rondel") / "studio"))
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise RondelError(f"cannot listen on port {port} ({error.strerror}); choose another with --port") from error
    with listener:
        keys = store.new_keys()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/?key={keys[0]}"
        logging.getLogger(__name__).warning("The studio is at %s and keeps its work in %s", address, store.folder)
        if browser:
            webbrowser.open(store.launcher(address).as_uri())
        app = create_app(store, DraftWriter(model, effort), keys, lambda: server.should_exit)
        server: uvicorn.Server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
        server.run([listener])
