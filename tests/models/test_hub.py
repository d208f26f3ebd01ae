"""Downloads, from a stand-in for Hugging Face on loopback that has a history and can refuse."""

import hashlib
import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pytest
import transformers
from huggingface_hub import close_session, constants, hf_hub_download

from rondel import RondelError
from rondel.models.load import load_model
from rondel.training.pretrained import load_pretrained

NAME = "tiny/model"
OLD, NEW = "a" * 40, "b" * 40
SECOND_SHARD = "model-00002"


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub = self.server
        revision, filename = self.path.split("/")[-2:]
        hub.requests.append(filename)
        refusal = hub.intercept(filename)
        commit = hub.main if revision == "main" else revision
        status, content, headers = 200, b"", {"X-Repo-Commit": commit}
        if refusal:
            status, headers = refusal
        elif commit not in hub.commits:
            status, headers = 404, {"X-Error-Code": "RevisionNotFound"}
        elif (path := hub.commits[commit] / filename).is_file():
            content = path.read_bytes()
            headers["ETag"] = hashlib.sha256(content).hexdigest()
        else:
            status, headers["X-Error-Code"] = 404, "EntryNotFound"
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *args):
        pass


@pytest.fixture(scope="module", params=["llama", "gpt2"])
def commits(request, tmp_path_factory, save_model):
    """Two commits of a sharded model, which differ in config, tokenizer and weights. Each back end has a turn."""
    return {
        commit: save_model(
            tmp_path_factory.mktemp("commit"),
            {"model_type": request.param, "max_position_embeddings": 100 + seed},
            built={"max_position_embeddings": 100 + seed},
            seed=seed,
            shard="400KB",
        )
        for seed, commit in enumerate([OLD, NEW])
    }


@pytest.fixture
def hub(commits, tmp_path, monkeypatch, empty_cache):
    """`intercept` is called with each file's name, and may return a status and headers to answer with."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.commits, server.main, server.requests, server.intercept = dict(commits), OLD, [], lambda filename: None
        endpoint = f"http://127.0.0.1:{server.server_port}"
        settings = {
            "ENDPOINT": endpoint,
            "HUGGINGFACE_CO_URL_TEMPLATE": endpoint + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        close_session()  # a client reads the proxy settings only when it is made
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
    close_session()


def assert_loads(folder):
    """The model by name is the one in `folder`."""
    named, local = load_model(NAME), load_model(str(folder))
    assert (named.window, named.tokenizer.get_vocab()) == (local.window, local.tokenizer.get_vocab())
    np.testing.assert_array_equal(named.network.start([1, 2, 3])[1], local.network.start([1, 2, 3])[1])


def interrupt_download(hub):
    hub.intercept = lambda filename: filename.startswith(SECOND_SHARD) and (403, {})
    with pytest.raises(RondelError):
        load_model(NAME)
    hub.intercept = lambda filename: None


def test_a_sharded_model_that_another_program_downloaded_needs_no_network(hub):
    for path in hub.commits[OLD].iterdir():
        hf_hub_download(NAME, path.name)
    hub.requests.clear()
    assert_loads(hub.commits[OLD])
    load_pretrained(transformers.AutoModelForCausalLM, NAME)
    assert hub.requests == []


def test_a_mirror_without_error_codes_serves_a_sharded_model_once(hub, empty_cache):
    hub.intercept = lambda filename: filename == "model.safetensors" and (404, {})
    assert_loads(hub.commits[OLD])
    hub.requests.clear()
    assert_loads(hub.commits[OLD])
    shutil.rmtree(empty_cache, ignore_errors=True)
    assert_loads(hub.commits[OLD])
    assert hub.requests == []


@pytest.mark.parametrize("moment", ["tokenizer.json", SECOND_SHARD])
def test_all_files_come_from_one_commit_though_main_moves(hub, moment):
    def move(filename):
        if filename.startswith(moment):
            hub.main = NEW

    hub.intercept = move
    assert_loads(hub.commits[OLD])
    assert hub.main == NEW


def test_an_interrupted_download_goes_on_with_its_own_commit(hub):
    interrupt_download(hub)
    hub.main = NEW
    assert_loads(hub.commits[OLD])


@pytest.mark.parametrize("first", [load_model, lambda name: load_pretrained(transformers.AutoModelForCausalLM, name)])
def test_an_interrupted_download_starts_again_if_its_commit_is_gone(hub, first):
    interrupt_download(hub)
    hub.main, hub.commits = NEW, {NEW: hub.commits[NEW]}
    first(NAME)
    assert_loads(hub.commits[NEW])


@pytest.mark.parametrize("commits", ["llama"], indirect=True)
def test_a_converted_model_outlives_its_download(hub, tmp_path):
    load_model(NAME)
    shutil.rmtree(tmp_path / "hub")
    hub.main = NEW
    hub.requests.clear()
    assert_loads(hub.commits[OLD])
    assert hub.requests == []


@pytest.mark.parametrize("commits", ["llama"], indirect=True)
@pytest.mark.parametrize("refused", ["config.json", SECOND_SHARD])
@pytest.mark.parametrize(
    ("status", "headers", "cause"),
    [
        (401, {"X-Error-Message": "Invalid credentials in Authorization header"}, "401.*Invalid credentials.*token"),
        (403, {"X-Error-Message": "Your token lacks a permission"}, "403.*lacks a permission"),
        (403, {}, "403.*Forbidden"),
        (403, {"X-Error-Code": "GatedRepo"}, "is gated"),
        (404, {"X-Error-Code": "RepoNotFound"}, "neither a folder nor a model"),
        (404, {"X-Error-Code": "RevisionNotFound", "X-Error-Message": "Invalid rev id"}, "404.*Invalid rev id"),
        (404, {}, "404|has no model-00002"),
    ],
)
def test_a_refusal_gives_its_cause(hub, refused, status, headers, cause):
    hub.intercept = lambda filename: filename.startswith(refused) and (status, headers)
    with pytest.raises(RondelError, match=cause) as caught:
        load_model(NAME)
    assert "network" not in str(caught.value)
