// Requests to the studio's server.

// The key comes in the address that the studio prints. A cookie would be sent to every other port of this machine too.
const given = new URLSearchParams(location.search).get("key");
if (given) {
  localStorage.studioKey = given;
  history.replaceState(null, "", location.pathname + location.hash);
}

const unreached = () => Object.assign(new Error("the studio is not running. Start it again with: rondel studio"), { unreached: true });

export async function ask(path, { body, method = body === undefined ? "GET" : "POST", signal } = {}) {
  const raw = body instanceof Blob;
  const headers = { "Content-Type": raw ? "application/octet-stream" : "application/json", Authorization: `Bearer ${localStorage.studioKey}` };
  const encoded = raw ? body : JSON.stringify(body, (_, value) => value?.toWellFormed?.() ?? value);
  const response = await fetch(`api/${path}`, { method, headers, signal, body: encoded }).catch((error) => {
    throw signal?.aborted ? error : unreached();
  });
  if (response.ok) return response;
  const said = await response.json().catch(() => ({}));
  // With a key that is too old, what was typed is sent again once any tab has opened the new address.
  throw Object.assign(new Error(said.error ?? "that failed; the studio's terminal says why"), { unreached: response.status === 401 });
}

export const json = async (path, options) => (await ask(path, options)).json();

export async function* rows(path, options) {
  const reader = (await ask(path, options)).body.pipeThrough(new TextDecoderStream()).getReader();
  const read = () => reader.read().catch(() => Promise.reject(unreached()));
  let rest = "";
  for (let chunk; !(chunk = await read()).done; ) {
    const whole = (rest + chunk.value).split("\n");
    rest = whole.pop();
    for (const row of whole.map((text) => JSON.parse(text))) {
      if (row.error) throw new Error(row.error);
      yield row;
    }
  }
}
