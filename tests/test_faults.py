"""Kills, full disks and races. Nothing that the user had is lost, and the next run works."""

import hashlib
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest
import transformers

import rondel
from rondel.formats import as_text
from rondel.models.source import Source

resource = pytest.importorskip("resource")

LOAD = """
from rondel import RondelError
from rondel.models.load import load_model
try:
    print(load_model("tiny/llama").network.start([1, 2])[1][:3])
except RondelError as error:
    raise SystemExit(error)
"""
# Stands in for a kill at the worst moment: the new content is written, and not yet in its place.
KILLED = "import os, pathlib; pathlib.Path.{} = lambda *_: os.kill(os.getpid(), 9)\n"


def python(*args, room=None, **environment):
    """`room` is the size past which a file cannot grow, as on a full disk."""
    return subprocess.Popen(
        [sys.executable, *map(str, args)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8",
        env=os.environ | environment,
        preexec_fn=room and (lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))),
    )  # fmt: skip


def ended(process):
    return *process.communicate(), process.returncode


@pytest.fixture(scope="module")
def files(tmp_path_factory, small):
    config = transformers.LlamaConfig(
        vocab_size=30_000, hidden_size=64, intermediate_size=64, num_hidden_layers=1, num_attention_heads=2
    )
    transformers.LlamaForCausalLM(config).save_pretrained(folder := tmp_path_factory.mktemp("model"))
    shutil.copy(Source(small).file("tokenizer.json"), folder)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def hub(files, tmp_path):
    """A stand-in for Hugging Face on loopback. While `stalling` is set, it stops in the middle of the weights."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            content = files.get(self.path.rpartition("/")[2])
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            self.send_response(404 if content is None else 206 if start else 200)
            headers = {"ETag": hashlib.sha256(content or b"").hexdigest(), "X-Repo-Commit": "0" * 40}
            for name, value in (headers | {"Content-Length": len(content or b"") - start}).items():
                self.send_header(name, value)
            self.end_headers()
            return (content or b"")[start:]

        def do_GET(self):
            content = self.do_HEAD()
            with suppress(OSError):
                if server.stalling.is_set() and self.path.endswith("safetensors"):
                    self.wfile.write(content[:-1000])
                    server.stalled.set()
                    self.rfile.read()
                else:
                    self.wfile.write(content)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.stalling, server.stalled = Event(), Event()
        places = {"HF_HOME": tmp_path / "hub", "HF_HUB_CACHE": tmp_path / "hub", "RONDEL_CACHE": tmp_path / "cache"}
        settings = {name: str(path) for name, path in places.items()} | {"no_proxy": "127.0.0.1"}
        settings["HF_ENDPOINT"] = f"http://127.0.0.1:{server.server_port}"
        server.load = lambda before="", room=None: python("-c", before + LOAD, room=room, **settings)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_first_run_survives_a_kill_in_the_download_and_in_the_conversion_and_then_needs_no_network(hub):
    hub.stalling.set()
    process = hub.load()
    assert hub.stalled.wait(120)
    process.kill()
    assert ended(process)[2] == -9
    hub.stalling.clear()
    assert ended(hub.load(KILLED.format("rename")))[2] == -9
    logits, _, status = ended(hub.load())
    assert status == 0
    assert ended(hub.load("import socket; socket.socket.connect = None\n")) == (logits, "", 0)


def test_a_full_disk_is_named_and_the_next_run_works(hub, tmp_path):
    assert "HF_HOME can name" in ended(hub.load(room=3_000_000))[1]
    assert ended(hub.load())[2] == 0
    shutil.rmtree(tmp_path / "cache")
    assert "RONDEL_CACHE can name" in ended(hub.load(room=100_000))[1]
    assert ended(hub.load())[2] == 0


def test_two_first_runs_at_once_agree_and_a_damaged_download_is_fetched_again(hub, tmp_path):
    first, second = map(ended, [hub.load(), hub.load()])
    assert first[::2] == second[::2] == (first[0], 0)
    shutil.rmtree(tmp_path / "cache")
    next((tmp_path / "hub").rglob("model.safetensors")).write_bytes(b"damaged")
    assert ended(hub.load())[::2] == first[::2]


def test_an_output_keeps_its_old_content_through_a_kill_and_a_full_disk(tmp_path):
    (path := tmp_path / "jig.abc").write_text("mine")
    command = f"from rondel.cli import main; raise SystemExit(main(['tune', '--form', 'jig', '-o', {str(path)!r}]))"
    assert ended(python("-c", KILLED.format("replace") + command))[2] == -9
    out, said, status = ended(python("-c", command, room=100))
    assert (status, path.read_text(), f"cannot write {path}" in said) == (2, "mine", True)
    assert rondel.check(out, "jig")
    assert ended(python("-c", command))[2] == 0
    assert rondel.check(path, "jig")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_under_stdout_gets_a_message():
    done = subprocess.run(f"'{sys.executable}' -m rondel forms > /dev/full", shell=True, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_a_style_outlives_a_retraining_that_is_killed_or_has_no_room(tmp_path, cases, jigs):
    style, corpus = shutil.copytree(cases / "style-v1", tmp_path / "style"), tmp_path / "jigs.abc"
    corpus.write_text(as_text(jigs[:24]))
    before = rondel.tune(style=style, seed=0)
    command = "-m", "rondel", "train", corpus, "-o", style, "--steps", 0, "--size", "smoke"
    process = python(*command)
    while not any(path.stat().st_size for path in style.glob("*/forms.checkpoint.jsonl")) and process.poll() is None:
        time.sleep(0.01)
    process.kill()
    assert ended(process)[2] == -9
    _, said, status = ended(python(*command, room=100))
    assert (status, "cannot write the style" in said) == (2, True)
    assert rondel.tune(style=style, seed=0) == before
    assert ended(python(*command))[2] == 0
    assert rondel.tune(style=style, seed=0) != before


def test_an_ascii_locale_loses_no_letter(tmp_path):
    (path := tmp_path / "poem.txt").write_text("The café’s shut — and so am I\nBeneath a most naïve grey sky", "utf-8")
    strict = "-X", "utf8=0", "-X", "warn_default_encoding", "-W", "error::EncodingWarning:rondel"
    strict += "-W", "ignore::EncodingWarning:lazy_loader"  # it reads a stub that is all ASCII
    out, said, status = ended(
        python(*strict, "-m", "rondel", "song", "--words", path, LC_ALL="C", PYTHONCOERCECLOCALE="0")
    )
    assert (status, "café’s" in out, "Warning" in said) == (0, True, False)
