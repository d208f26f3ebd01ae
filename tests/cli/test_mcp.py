"""`rondel mcp`, as the SDK's own client sees it."""

import os
import sys

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

import rondel
from rondel.formats import as_text

DRAFT = """The kettle sings upon the stove,
The cat is fast asleep beside the door,
The wind is walking through the grove,
And soon the rain begins to fall."""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("mcp")


@pytest.fixture(scope="module")
def served(small, model, folder):
    words = ["-m", "rondel", "mcp", "--model", small, "--effort", "fast"]
    command = StdioServerParameters(command=sys.executable, args=words, env=dict(os.environ), cwd=folder)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(command)) as client:
        yield portal, client


@pytest.fixture
def call(served):
    portal, client = served

    def call(tool, told=None, refused=False, **arguments):
        async def tell(progress, total, message):
            told.append(progress / total)

        result = portal.call(client.call_tool, tool, arguments, None, None if told is None else tell)
        assert result.is_error == refused, result.content
        return result.content[0].text if refused else result.structured_content

    return call


def test_the_tools_are_described_and_take_no_paths(served):
    tools = served[0].call(served[1].list_tools).tools
    assert {tool.name for tool in tools} == {"check", "analyze", "rhymes", "suggest", "forms", "poem", "tune", "song"}
    for tool in tools:
        assert tool.description
        assert not {"output", "model", "style", "pronunciations", "context"} & set(tool.input_schema["properties"])


def test_an_assistant_checks_mends_and_checks_again(call):
    report = call("check", text=DRAFT)
    assert (report["ok"], [fault["number"] for fault in report["faults"]]) == (False, [2, 4])
    assert "two syllables too long" in report["faults"][0]["message"]
    assert (report["faults"][1]["line"], "pour" in report["faults"][1]["end_it_on"]) == (DRAFT.splitlines()[3], True)
    told = []
    mended = call("poem", told, revise=DRAFT, seed=0)
    assert call("check", text=mended["text"], form=mended["form"])["ok"]
    assert mended["changes"]
    assert len(told) > 3
    assert told == sorted(told)


def test_the_other_tools(call):
    assert call("analyze", text=DRAFT)["schemes"] == ["ABAC"]
    assert {"word": "night", "stress": "1", "kind": "perfect"} in call("rhymes", word="light", n=10)["rhymes"]
    assert "pour" in [one["word"] for one in call("suggest", text=DRAFT, line=4, word=-1)["suggestions"]]
    assert {form["name"] for form in call("forms")["forms"]} == set(rondel.forms())
    assert call("forms", name="Sonnet")["name"] == "sonnet"
    assert call("check", text=call("tune", form="AABA'", seed=0)["abc"], form="AABA'")["ok"]
    assert "\nw:" in call("song", words=DRAFT, seed=0)["abc"]
    assert call("check", text=call("song", topic="rain", form="couplet", seed=0)["text"], form="couplet")["ok"]


@pytest.mark.parametrize("name", ["mine.toml", "./mine.toml", "mine"])
def test_a_file_is_never_opened(call, folder, name):
    (folder / name).write_text(as_text([rondel.forms("quatrain")]))
    assert "Give a name from `forms`" in call("check", text=DRAFT, form=name, refused=True)
    (folder / "poem.txt").write_text(DRAFT)
    assert call("analyze", text="poem.txt")["stanzas"] == [["poem.txt"]]


def test_a_refusal_gives_its_cause(call):
    assert "no line 9" in call("suggest", text=DRAFT, line=9, refused=True)
