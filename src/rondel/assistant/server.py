"""The server, on the official SDK."""

from collections.abc import Callable
from functools import wraps
from inspect import cleandoc
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

import rondel
from rondel.assistant.tools import Tools
from rondel.files import StrPath

INSTRUCTIONS = """Rondel hears meter and rhyme exactly, and writes poems, tunes and songs that keep a form.
To write verse yourself: draft it, call `check`, change the lines that it faults, and check again until `ok` is true.
`rhymes` and `suggest` help with one line. `poem` with `revise` mends what is left. Pieces are text, never paths."""
NAMES = ("check", "analyze", "rhymes", "suggest", "forms", "poem", "tune", "song")


def create_server(model: StrPath | None, effort: str) -> MCPServer:
    server = MCPServer("rondel", instructions=INSTRUCTIONS, version=rondel.__version__, log_level="WARNING")
    tools, harmless = Tools(model, effort), ToolAnnotations(read_only_hint=True, open_world_hint=False)
    for tool in (getattr(tools, name) for name in NAMES):
        server.add_tool(_explained(tool), description=cleandoc(tool.__doc__), annotations=harmless)
    return server


def _explained(tool: Callable[..., dict[str, Any]]) -> Callable[..., dict[str, Any]]:
    """The client is told the cause of a refusal, which the SDK would hide as a crash."""

    @wraps(tool)
    def call(**arguments: Any) -> dict[str, Any]:
        try:
            return tool(**arguments)
        except rondel.RondelError as error:
            raise ToolError(str(error)) from error

    return call
