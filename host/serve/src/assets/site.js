// Helpers for every page: requests to the server, and notices to the user.

export const $ = (selector) => document.querySelector(selector);

export const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

// A string among the children is always text, never markup.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// The token is in the link's fragment, which is never sent to a server or a proxy.
const linkToken = new URLSearchParams(location.hash.slice(1)).get("token");
if (linkToken) {
  localStorage.token = linkToken;
  history.replaceState(null, "", location.pathname + location.search);
}

let hideTimer;
export function notify(message, isError = false) {
  Object.assign($("#notice"), { textContent: message, hidden: false, className: isError ? "bad" : "" });
  clearTimeout(hideTimer);
  hideTimer = setTimeout(() => ($("#notice").hidden = true), isError ? 12000 : 4000);
}

async function send(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response;
}

// GETs JSON, or POSTs `body` if there is one. Prompts for the token on a 401.
export async function api(path, body) {
  const headers = { "Content-Type": "application/json" };
  if (localStorage.token) headers.Authorization = `Bearer ${localStorage.token}`;
  const options = body === undefined ? {} : { method: "POST", headers, body: JSON.stringify(body) };
  try {
    return await (await send(path, options)).json();
  } catch (error) {
    const token = error.status === 401 && prompt(error.message)?.trim();
    if (!token) throw error;
    localStorage.token = token;
    return api(path, body);
  }
}

// Replaces the content of `part` with escaped HTML from the server, keeping scroll and focus.
export async function refresh(part, path, prepare = () => {}) {
  const markup = await (await send(path)).text();
  // A button that is replaced while it is pressed never gets its click.
  if (markup === part.markup || part.querySelector(":is(a, button):active")) return;
  const all = (selector) => [...part.querySelectorAll(selector)];
  const scrolled = all(".scroll").map((box) => box.scrollLeft);
  const focused = all("a, button, summary").indexOf(document.activeElement);
  part.innerHTML = part.markup = markup;
  prepare();
  all(".scroll").forEach((box, index) => scrolled[index] && (box.scrollLeft = scrolled[index]));
  all("a, button, summary")[focused]?.focus({ preventScroll: true });
}

// Wraps an event handler, so that its errors are shown to the user.
export const reportingErrors = (action) => async (event) => {
  try {
    await action(event);
  } catch (error) {
    notify(error.message, true);
  }
};

// Repeats an action while the page is visible. A slow action is repeated less often.
export async function poll(milliseconds, action) {
  for (;;) {
    const started = performance.now();
    if (!document.hidden) await reportingErrors(action)();
    await sleep(Math.max(milliseconds, Math.min(20 * (performance.now() - started), 30000)));
  }
}

// The text of a chosen file. The server reads one that is compressed, or is not in UTF-8.
export async function textOf(file) {
  const text = await file.text();
  if (!text.includes("\0") && !text.includes("\uFFFD")) return text;
  const bytes = Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte));
  return api("/api/text", { name: file.name, base64: btoa(bytes.join("")) });
}
