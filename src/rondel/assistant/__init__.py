"""Rondel's verbs as tools for an assistant, over the Model Context Protocol."""

from rondel.errors import require_extra
from rondel.files import StrPath
from rondel.models.profile import choose_profile


def mcp(*, model: StrPath | None = None, effort: str = "normal") -> None:
    """Serve on stdin and stdout, until stdin closes. `model` and `effort` are as for `poem`."""
    require_extra("mcp", "rondel mcp", "mcp")
    from rondel.assistant.server import create_server

    choose_profile(None, model, effort)
    create_server(model, effort).run()
