"""Turn what a user calls a form (a name, a scheme or a file) into one."""

import os
import re
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from anyascii import anyascii

from rondel.errors import unknown
from rondel.files import StrPath, is_stream
from rondel.form.file import load_form
from rondel.form.model import Form
from rondel.form.scheme import from_scheme, letters


@cache
def named_forms(folder: Path) -> Mapping[str, Form]:
    return {path.stem: load_form(path) for path in sorted(folder.glob("*.toml"))}


def find_form(spec: Form | StrPath, named: Mapping[str, Form], domain: str, relation: str) -> Form:
    """A name comes first, then a scheme, whose like letters have `relation`, then a file."""
    if isinstance(spec, Form):
        return spec
    if not isinstance(spec, str):
        return load_form(spec)
    if plain_name(spec) in named:
        return named[plain_name(spec)]
    if is_scheme(spec, named):
        return from_scheme(spec, domain, relation)
    if looks_like_file(spec):
        return load_form(spec)
    hint = "`rondel forms` lists the names; a scheme is letters and spaces, like 'ABAB CDCD'."
    raise unknown(f"form for {domain}", spec, named, hint)


def read_once(spec: Form | StrPath) -> Form | StrPath:
    """For a form that is looked up several times: one that comes from a pipe is read now."""
    return load_form(spec) if not isinstance(spec, Form) and is_stream(Path(spec)) else spec


def plain_name(spec: str) -> str:
    return re.sub(r"[\s_]+", "-", anyascii(spec).strip().lower())


def is_scheme(spec: str, named: Mapping[str, Form]) -> bool:
    """Both "abba" and "XAXA" are schemes; "sonet" and "SONET" are slips."""
    compact = "".join(spec.split())
    if not re.fullmatch("[A-Za-z]+", compact):
        return False
    shouted = compact.isupper() and not get_close_matches(plain_name(spec), named, cutoff=0.7)
    return letters(compact.upper()) == compact.upper() or shouted


def looks_like_file(spec: str) -> bool:
    return spec.lower().endswith(".toml") or os.sep in spec or os.path.isfile(spec)
