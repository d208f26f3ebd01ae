"""One conversation with an OpenAI-compatible server. This is the only code that sends a user's words anywhere."""

import os
from typing import Any
from urllib.parse import urlsplit

import openai
from openai.types.chat import ChatCompletionMessageParam

from rondel.errors import RondelError, require
from rondel.files import printable
from rondel.verse.request import Drafter

TIMEOUT = 120.0  # seconds
RETRIES = 2
SHORTEST_KEY = 8  # characters; a shorter one is a placeholder, and may be a word of the poem
LONGEST_REPLY = 100_000  # characters
# The client adds others from the environment, which are meant for OpenAI alone.
HEADERS = ("host", "accept", "accept-encoding", "content-type", "content-length", "user-agent")


class Unanswered(RondelError):
    """The server is there, but is too slow, too busy or out of order."""


class Chat:
    def __init__(self, drafter: Drafter, seed: int) -> None:
        place = urlsplit(drafter.url)
        self._model, self._seed, self._host = drafter.model, seed, place.netloc.rpartition("@")[2]
        own = place.scheme == "https" and place.hostname == "api.openai.com"
        self._key = (os.environ.get("RONDEL_DRAFTER_KEY") or os.environ.get("OPENAI_API_KEY", "") * own).strip()
        require(self._key.isascii() and self._key.isprintable(), "the drafter's key has characters that no key has")
        # A proxy could read what is sent without TLS, and a redirect leads to a place that the user did not give.
        http = openai.DefaultHttpxClient(
            follow_redirects=False, trust_env=place.scheme == "https", event_hooks={"request": [self._sign]}
        )
        self._client = openai.OpenAI(
            base_url=drafter.url, api_key="none", timeout=TIMEOUT, max_retries=RETRIES, http_client=http
        )
        self._messages: list[ChatCompletionMessageParam] = []

    def close(self) -> None:
        self._client.close()

    def ask(self, text: str, tokens: int) -> str:
        self._messages.append({"role": "user", "content": text})
        try:
            answer = self._client.chat.completions.create(
                model=self._model, messages=self._messages, seed=self._seed % 2**31, max_tokens=tokens
            )
            reply = self._hidden(answer.choices[0].message.content or "")[:LONGEST_REPLY] if answer.choices else ""
        except openai.APITimeoutError:
            raise Unanswered(f"the drafter at {self._host} did not answer in {TIMEOUT:g} seconds") from None
        except openai.APIConnectionError:
            kind = Unanswered if self._messages[1:] else RondelError
            raise kind(f"cannot reach the drafter at {self._host}: is its server running?") from None
        except openai.APIStatusError as error:
            raise self._refusal(error) from None
        except (openai.OpenAIError, AttributeError, TypeError, ValueError):  # the client does not check what it reads
            raise RondelError(f"{self._host} does not answer as a chat server does: does its URL lack /v1?") from None
        self._messages.append({"role": "assistant", "content": reply or "..."})
        return reply

    def _sign(self, request: Any) -> None:
        for name in set(request.headers) - set(HEADERS):
            del request.headers[name]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    def _hidden(self, text: str) -> str:
        return text.replace(self._key, "...") if len(self._key) >= SHORTEST_KEY else text

    def _refusal(self, error: openai.APIStatusError) -> RondelError:
        status, place = error.status_code, f"the drafter at {self._host}"
        if status in (401, 403):  # what a server says of a key may quote part of it
            return RondelError(f"{place} {'refused the' if self._key else 'needs a'} key, from RONDEL_DRAFTER_KEY")
        if status == 429 or status >= 500:
            return Unanswered(f"{place} is {'over its rate limit' if status == 429 else 'out of order'} ({status})")
        detail = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        problem = f"{place} answered {status}: {printable(self._hidden(str(detail or '')))[:200]}"
        return Unanswered(problem) if self._messages[1:] else RondelError(f"{problem}\nCheck its URL and model's name.")
