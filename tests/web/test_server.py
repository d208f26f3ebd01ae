"""What the server takes and refuses."""

import json
import re
import socket
import stat
from contextlib import closing
from http.client import HTTPConnection

import pytest

from rondel import RondelError
from rondel.web.store import PieceStore


@pytest.fixture
def ask(studio):
    def send(path, body=None, method=None, **headers):
        raw = isinstance(body, bytes)
        headers = {"Content-Type": "application/octet-stream" if raw else "application/json"} | headers
        headers.setdefault("Authorization", f"Bearer {studio.key}")
        with closing(HTTPConnection("127.0.0.1", int(studio.port))) as connection:
            content = body if raw or body is None else json.dumps(body)
            connection.request(method or ("GET" if body is None else "POST"), path, content, headers)
            response = connection.getresponse()
            return response.status, response.read().decode()

    return send


@pytest.mark.parametrize(
    "headers",
    [{"Host": "example.org"}, {"Host": "localhost.example.org"}, {"Origin": "http://example.org"}, {"Origin": "null"},
     {"Origin": "http://127.0.0.1:1"}, {"Sec-Fetch-Site": "cross-site"}],
)  # fmt: skip
def test_other_hosts_and_origins_are_refused(ask, headers):
    assert ask("/api/home")[0] == 200
    assert ask("/api/home", **headers)[0] == ask("/api/works", {"kind": "poem"}, **headers)[0] == 403


@pytest.mark.parametrize("key", ["", "Bearer ", "Bearer undefined", "Bearer " + "0" * 32, "Bearer \xe9"])
def test_nothing_is_read_or_changed_without_the_key(ask, studio, key):
    name = json.loads(ask("/api/works", {"kind": "poem", "title": "private"})[1])["name"]
    for path in ("/api/home", f"/api/works/{name}", f"/%61pi/works/{name}", "/api/nothing"):
        assert ask(path, Authorization=key)[0] == 401
    assert ask("/api/works", {"kind": "poem"}, Authorization=key)[0] == 401
    assert ask(f"/api/works/{name}", method="DELETE", Authorization=key)[0] == 401
    assert "private" in ask(f"/api/works/{name}")[1]
    assert studio.key not in ask("/", Authorization=key)[1]


def test_a_key_outlives_one_restart(tmp_path):
    first, second, third = (PieceStore(tmp_path).new_keys() for _ in range(3))
    assert (second[1:], third[1:], len({*first, *second, *third})) == (first, second[:1], 3)
    assert re.fullmatch("[0-9a-f]{32}", first[0])


def test_the_folder_is_made_private_unless_it_is_everyone_s(tmp_path):
    (tmp_path / "old").mkdir(0o755)
    for name in ("old", "new"):
        assert stat.S_IMODE(PieceStore(tmp_path / name).folder.stat().st_mode) == 0o700
    (tmp_path / "old").chmod(0o1777)
    with pytest.raises(RondelError, match="shared among all users"):
        PieceStore(tmp_path / "old")
    assert stat.S_IMODE((tmp_path / "old").stat().st_mode) == 0o1777


def test_a_large_upload_is_refused_before_it_is_read(ask):
    assert ask("/api/uploads", b"", **{"Content-Length": str(2**30)})[0] == 413
    assert ask("/api/uploads", b"0\r\n\r\n", **{"Transfer-Encoding": "chunked"})[0] == 411


def test_a_request_cannot_name_a_path_or_a_model(ask, cases, tmp_path, quatrain):
    assert ask("/api/works", {"kind": "poem", "form": str(cases / "form-v1.toml")})[0] == 400
    assert ask("/api/works", {"kind": "poem", "model": "gpt2"})[0] == 422
    assert ask("/api/works/..%2Fwork")[0] == ask("/..%2Fapp.py")[0] == 404
    (path := tmp_path / "poem.txt").write_text(quatrain)
    assert "ferry" not in ask(f"/api/uploads?name={path}", str(path).encode())[1]


def test_a_damaged_piece_is_named_and_the_others_open(ask, studio):
    name = json.loads(ask("/api/works", {"kind": "poem", "form": "haiku"})[1])["name"]
    (studio.folder / f"{'0' * 16}.json").write_text("{")
    assert "damaged" in ask(f"/api/works/{'0' * 16}")[1]
    assert name in ask("/api/home")[1]


def test_a_port_in_use_is_explained(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, said = run("studio", "--port", taken.getsockname()[1], "--no-browser", "--folder", tmp_path)
    assert (status, "--port" in said) == (2, True)
