"""Pictures for notebooks. A module that draws a type registers here, so the type need not import it."""

from functools import singledispatch


@singledispatch
def picture(value: object) -> str:
    """The value as SVG."""
    raise NotImplementedError(f"nothing draws a {type(value).__name__}")
