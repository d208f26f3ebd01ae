"""The form file: TOML that a person can read and edit. docs/forms.md describes it."""

import json
import re
import tomllib
from collections.abc import Collection
from typing import Any, TypeVar

import tomli_w

from rondel.errors import RondelError, unknown
from rondel.files import CONTROL, MAX_PIECE, StrPath, read_text
from rondel.form.model import Form, Group, Link, Slot, TraitValue

VERSION = 1

T = TypeVar("T")
_KINDS = {str: "text in quotes", int: "a whole number", list: "a list", dict: "a table"}
_KEYS = ("version", "domain", "name", "about", "period", "variants", "traits", "prototypes", "groups")


def load_form(path: StrPath) -> Form:
    """Read a form file, or the same content as JSON."""
    text = read_text(path, MAX_PIECE)
    syntax, parse = ("JSON", json.loads) if text.lstrip().startswith("{") else ("TOML", tomllib.loads)
    try:
        return from_dict(parse(text))
    except RondelError as error:
        raise RondelError(f"{path}: {error}") from error
    except (ValueError, RecursionError) as error:
        raise RondelError(f"{path} is not a form file, as it is not valid {syntax}: {error}") from error


def to_dict(form: Form) -> dict[str, Any]:
    """The content of the form's file, with the traits that all slots share stated once."""
    shared = {
        name: value
        for name, value in form.slots[0].traits.items()
        if all(slot.traits.get(name) == value for slot in form.slots)
    }
    numbers = iter(range(1, len(form) + 1))

    def link_table(link: Link) -> dict[str, Any]:
        target = link.to + 1 if isinstance(link.to, int) else link.to
        return {"to": target} | _present(must=list(link.must), must_not=list(link.must_not))

    def slot_table(slot: Slot) -> dict[str, Any]:
        own = {name: value for name, value in slot.traits.items() if name not in shared}
        return {"id": next(numbers)} | own | _present(links=list(map(link_table, slot.links)))

    return {"version": VERSION, "domain": form.domain} | _present(
        name=form.name,
        about=form.about,
        period=form.period,
        variants=list(form.variants),
        traits=shared,
        prototypes=dict(form.prototypes),
        groups=[_present(label=g.label, slots=list(map(slot_table, g.slots))) for g in form.groups],
    )


def to_toml(form: Form) -> str:
    """The text of the form's file, one slot to a line."""
    content = to_dict(form)
    groups = content.pop("groups")
    text = tomli_w.dumps(content)
    for group in groups:
        slots = "".join(f"    {_inline(slot)},\n" for slot in group.pop("slots"))
        text += f"\n[[groups]]\n{tomli_w.dumps(group)}slots = [\n{slots}]\n"
    return CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)  # TOML lets some through to the terminal


def _present(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        keys = (key if re.fullmatch(r"[\w-]+", key, re.ASCII) else _inline(key) for key in value)
        return "{ " + ", ".join(f"{key} = {_inline(item)}" for key, item in zip(keys, value.values())) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return tomli_w.dumps({"v": value}).removeprefix("v = ").rstrip("\n")


def form_of_row(row: dict[str, Any]) -> Form | None:
    """The form in a row of JSON that Rondel printed. Other programs' rows may mean something else by the word."""
    try:
        return from_dict(row["form"]) if isinstance(row.get("form"), dict) else None
    except RondelError:
        return None


def from_dict(content: dict[str, Any]) -> Form:
    if "version" not in content:
        raise RondelError(f"a form file starts with 'version = {VERSION}'")
    version = _expect(content["version"], int, "version")
    if version > VERSION:
        raise RondelError(f"this form has version {version}, from a newer Rondel; upgrade Rondel to open it")
    if version < 1:
        raise RondelError(f"there is no version {version} of the form file")
    _only(content, _KEYS)
    if "domain" not in content:
        raise RondelError('the form does not say its domain, such as: domain = "verse"')
    shared = _traits(_expect(content.get("traits", {}), dict, "traits"))
    prototypes = _expect(content.get("prototypes", {}), dict, "prototypes")
    index_of: dict[int, int] = {}
    groups = []
    count = 0
    for group in _list_of(content, "groups", dict):
        _only(group, ("label", "slots"))
        slots = []
        for table in _list_of(group, "slots", dict):
            try:
                links = tuple(_link(link, index_of) for link in _list_of(table, "links", dict))
                own = _traits({key: value for key, value in table.items() if key not in ("id", "links")})
                if "id" in table and index_of.setdefault(_expect(table["id"], int, "id"), count) != count:
                    raise RondelError(f"the id {table['id']} is used twice")
            except RondelError as error:
                raise RondelError(f"slot {count + 1}: {error}") from error
            slots.append(Slot(shared | own, links))
            count += 1
        groups.append(Group(tuple(slots), _expect(group.get("label", ""), str, "label")))
    return Form(
        domain=_expect(content["domain"], str, "domain"),
        groups=tuple(groups),
        name=_expect(content.get("name", ""), str, "name"),
        about=_expect(content.get("about", ""), str, "about"),
        prototypes={name: _expect(text, str, name) for name, text in prototypes.items()},
        period=_expect(content.get("period", 0), int, "period"),
        variants=_list_of(content, "variants", str),
    )


def _link(table: dict[str, Any], index_of: dict[int, int]) -> Link:
    _only(table, ("to", "must", "must_not"))
    target = table.get("to")
    if not isinstance(target, str):
        if _expect(target, int, "to") not in index_of:
            raise RondelError(f"it links to {target}, which is not the id of an earlier slot")
        target = index_of[table["to"]]
    link = Link(target, _list_of(table, "must", str), _list_of(table, "must_not", str))
    if not link.must and not link.must_not:
        raise RondelError("a link needs 'must' or 'must_not'")
    return link


def _traits(table: dict[str, Any]) -> dict[str, TraitValue]:
    for name, value in table.items():
        if not isinstance(value, TraitValue):
            raise RondelError(f"the trait '{name}' must be text, a whole number, true or false")
    return table


def _expect(value: Any, kind: type[T], key: str) -> T:
    if type(value) is not kind:
        raise RondelError(f"'{key}' must be {_KINDS[kind]}")
    return value


def _list_of(table: dict[str, Any], key: str, kind: type[T]) -> tuple[T, ...]:
    items = _expect(table.get(key, []), list, key)
    if any(type(item) is not kind for item in items):
        raise RondelError(f"each item of '{key}' must be {_KINDS[kind]}")
    return tuple(items)


def _only(table: dict[str, Any], keys: Collection[str]) -> None:
    for key in table:
        if key not in keys:
            raise unknown("key", key, keys)
