"""`--drafter`, against servers that misbehave in known ways, and against a real one with a real model."""

import json
import socket
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

import rondel
from rondel import RondelError
from rondel.cli import main
from rondel.verse.drafter import client

GOOD = [
    "For thirty years our Helen taught us well,",
    "And made the class a place we longed to be.",
    "But now she hears the ringing of the bell,",
    "And sails for Norway, out across the sea.",
]
TOO_LONG = "And she always made the class a place we longed to be."
BRIEF = {"topic": "Helen retires", "say": ["She taught for thirty years.", "She will sail to Norway."], "form": "ABAB"}
NO_MODEL = "/no/such/model"
KEY = "sk-private-0123456789"


@pytest.fixture
def serve():
    """Replies are texts, or a status with a body, or seconds to wait. The last is given again and again."""
    servers = []

    def start(*replies, headers=()):
        requests = []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                reply = replies[min(len(requests), len(replies) - 1)]
                requests.append((self.headers, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
                if isinstance(reply, float):
                    return time.sleep(reply)
                whole = 200, json.dumps({"choices": [{"message": {"role": "assistant", "content": reply}}]})
                status, body = reply if isinstance(reply, tuple) else whole
                self.send_response(status)
                for name, value in (("Content-Type", "application/json"), ("Retry-After", "0.01"), *headers):
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, *args):
                pass

        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return {"drafter": f"http://127.0.0.1:{server.server_port}/v1", "drafter_model": "any"}, requests

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.mark.parametrize(
    "reply",
    [
        "\n".join(GOOD),
        "Sure! Here is your poem:\n\n**Helen**\n\n" + "  \r\n".join(GOOD) + "\n\nI hope that she likes it very much!",
        "<think>\nI need four lines of verse that have to rhyme\n</think>\n```text\n" + "\n".join(GOOD) + "\n```",
        "Helen Sets Out Upon Her Journey\n" + "\n".join(f"{at}. {line} (A)" for at, line in enumerate(GOOD, 1)),
        "\x1b[31m" + "\n".join(f"> *{line}*" for line in GOOD),
    ],
)
def test_a_good_draft_is_taken_from_any_chatter_and_needs_no_model(serve, reply):
    drafter, requests = serve(reply)
    poem = rondel.poem(**BRIEF, **drafter, model=NO_MODEL)
    assert (poem.lines, len(requests)) == (GOOD, 1)
    assert [said.lines for said in poem.said] == [[1], [4]]


def test_the_drafter_is_told_what_the_judge_found(serve):
    slipped = [GOOD[0], TOO_LONG, GOOD[2], GOOD[3].replace("Norway", "Sweden")]
    drafter, requests = serve("\n".join(slipped), "\n".join(GOOD))
    assert rondel.poem(**BRIEF, **drafter, model=NO_MODEL).lines == GOOD
    told = requests[1][1]["messages"][-1]["content"]
    (fault,) = rondel.check([slipped], "ABAB", meter="iambic-pentameter", strict=True).faults
    assert fault.message in told and "She will sail to Norway." in told


def test_rondel_mends_what_the_drafter_will_not(serve, small):
    drafter, requests = serve("\n".join([GOOD[0], TOO_LONG, *GOOD[2:]]))
    poem = rondel.poem(**BRIEF, **drafter, model=small, particles=4, seed=0)
    assert rondel.check(poem, "ABAB", meter="iambic-pentameter")
    assert [new == old for new, old in zip(poem.lines, GOOD)] == [True, False, True, True]
    assert len(requests) == 3


def test_the_drafter_cannot_change_the_poet_s_own_lines(serve):
    drafter, _ = serve("\n".join(["For forty years our Helen taught us well,", *GOOD[1:]]))
    poem = rondel.poem(revise=[[GOOD[0], TOO_LONG, *GOOD[2:]]], form="quatrain", **drafter, model=NO_MODEL)
    assert poem.to_dict()["changes"] == [{"line": 2, "was": TOO_LONG, "now": GOOD[1]}]


def test_the_drafter_fills_a_gap_and_the_poet_s_typing_stays(serve):
    drafter, _ = serve("\n".join(GOOD))
    draft = [GOOD[0], "And made the class—a ___ we LONGED to be!", *GOOD[2:]]
    poem = rondel.poem(fill=[draft], form="quatrain", **drafter, model=NO_MODEL)
    assert poem.lines[1] == "And made the class—a place we LONGED to be!"


def test_a_mended_line_must_keep_the_poet_s_meaning(serve):
    other = "A purple dragon climbed an apple tree."
    drafter, requests = serve("\n".join([GOOD[0], other, *GOOD[2:]]), "\n".join(GOOD))
    assert (
        rondel.poem(revise=[[GOOD[0], TOO_LONG, *GOOD[2:]]], form="quatrain", **drafter, model=NO_MODEL).lines == GOOD
    )
    assert TOO_LONG in requests[1][1]["messages"][-1]["content"]


def test_verse_that_sounds_like_chatter_is_kept(serve, monkeypatch):
    monkeypatch.setenv("RONDEL_DRAFTER_KEY", "e")
    lines = ["I hope these lines will find you well today,", "Of course, we know (you said) you cannot stay."]
    assert rondel.poem(form="couplet", **serve("\n".join(lines))[0], model=NO_MODEL).lines == lines


def test_a_rate_limit_is_waited_out(serve):
    drafter, _ = serve((429, "{}"), "\n".join(GOOD))
    assert rondel.poem(**BRIEF, **drafter, model=NO_MODEL).lines == GOOD


@pytest.mark.parametrize(
    ("reply", "cause"), [(None, "no lines"), ("No.", "no lines"), ((429, "{}"), "rate limit"), (2.0, "did not answer")]
)
def test_with_no_draft_rondel_writes_the_poem_and_says_why(serve, small, caplog, monkeypatch, reply, cause):
    monkeypatch.setattr(client, "TIMEOUT", 1.0)
    monkeypatch.setattr(client, "RETRIES", 0)
    poem = rondel.poem("rain", form="couplet", **serve(reply)[0], model=small, particles=2, seed=0)
    assert rondel.check(poem, "couplet")
    assert cause in caplog.text


@pytest.mark.parametrize(
    "reply", [(401, f'"bad key {KEY}"'), (400, f'"what is {KEY}?"'), (200, "<html>"), (200, '"hello"')]
)
def test_a_refusal_is_an_error_that_does_not_show_the_key(serve, monkeypatch, capsys, reply):
    monkeypatch.setenv("RONDEL_DRAFTER_KEY", KEY)
    drafter, requests = serve(reply)
    assert main(["poem", "rain", "--form", "couplet", "--drafter", drafter["drafter"], "--drafter-model", "any"]) == 2
    assert requests[0][0]["Authorization"] == f"Bearer {KEY}"
    assert KEY not in "".join(capsys.readouterr())


def test_nothing_goes_to_a_proxy_or_a_redirect_and_openai_s_settings_stay_here(serve, monkeypatch):
    elsewhere, strayed = serve("\n".join(GOOD))
    drafter, requests = serve((307, "{}"), headers=[("Location", elsewhere["drafter"] + "/chat/completions")])
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
    for name, value in (
        ("http_proxy", elsewhere["drafter"]),
        ("OPENAI_BASE_URL", elsewhere["drafter"]),
        ("no_proxy", ""),
    ):
        monkeypatch.setenv(name, value)
    with pytest.raises(RondelError, match="307"):
        rondel.poem(**BRIEF, **drafter)
    assert not strayed and KEY not in str(requests[0][0])


def test_a_bad_request_is_refused_before_anything_is_sent(serve):
    drafter, requests = serve("")
    for options, message in (
        ({"form": "couplet", "say": ["She sails.", "She sings.", "She sews."], **drafter}, "at least 3 lines"),
        ({"drafter": drafter["drafter"]}, "go together"),
        ({**drafter, "drafter": drafter["drafter"].replace("//", f"//me:{KEY}@")}, "no name or key"),
    ):
        with pytest.raises(RondelError, match=message):
            rondel.poem("Helen", **options)
    assert not requests


def test_a_real_server_and_model(small, tmp_path, monkeypatch):
    monkeypatch.setattr("rondel.verse.drafter.poems.TOKENS", 0)  # so small a model talks until it is stopped
    name = f"{small}-Instruct"
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [
        Path(sys.executable).with_name("transformers"),
        "serve",
        name,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    with (log := tmp_path / "log").open("w") as file:
        server = subprocess.Popen([*command, "--dtype", "float32", "--log-level", "info"], stdout=file, stderr=file)
    try:
        while "Uvicorn running" not in log.read_text():
            assert server.poll() is None, log.read_text()
            time.sleep(0.2)
        drafter = {"drafter": f"http://127.0.0.1:{port}/v1", "drafter_model": name}
        poem = rondel.poem("rain", form="couplet", **drafter, model=small, particles=4, seed=0)
    finally:
        server.kill()
        server.wait()
    assert rondel.check(poem, "couplet")
    assert '/v1/chat/completions HTTP/1.1" 200' in log.read_text()
