// What every page needs: asking the server, and telling the user.

export const $ = (selector) => document.querySelector(selector);

export const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

// A string among the children is always text, never markup.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The token comes after the # of a link, which no server or proxy ever sees.
const linked = new URLSearchParams(location.hash.slice(1)).get("token");
if (linked) {
  localStorage.token = linked;
  history.replaceState(null, "", location.pathname + location.search);
}

let fading;
export function tell(message, isBad = false) {
  Object.assign($("#notice"), { textContent: message, hidden: false, className: isBad ? "bad" : "" });
  clearTimeout(fading);
  fading = setTimeout(() => ($("#notice").hidden = true), isBad ? 12000 : 4000);
}

async function send(path, options) {
  const reply = await fetch(path, options).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (!reply.ok) throw Object.assign(new Error(await reply.text()), { status: reply.status });
  return reply;
}

// Gets JSON, or with a body posts it.
export async function ask(path, body) {
  const headers = { "Content-Type": "application/json" };
  if (localStorage.token) headers.Authorization = `Bearer ${localStorage.token}`;
  const options = body === undefined ? {} : { method: "POST", headers, body: JSON.stringify(body) };
  try {
    return await (await send(path, options)).json();
  } catch (error) {
    const token = error.status === 401 && prompt(error.message)?.trim();
    if (!token) throw error;
    localStorage.token = token;
    return ask(path, body);
  }
}

// Fills `part` with markup that the server has made and escaped, unless nothing has changed.
export async function refill(part, path, prepare = () => {}) {
  const markup = await (await send(path)).text();
  // A button that is replaced while it is pressed never gets its click.
  if (markup === part.markup || part.querySelector(":is(a, button):active")) return;
  const all = (selector) => [...part.querySelectorAll(selector)];
  const scrolled = all(".scroll").map((box) => box.scrollLeft);
  const focused = all("a, button, summary").indexOf(document.activeElement);
  part.innerHTML = part.markup = markup;
  prepare();
  all(".scroll").forEach((box, place) => scrolled[place] && (box.scrollLeft = scrolled[place]));
  all("a, button, summary")[focused]?.focus({ preventScroll: true });
}

// The same action, but one that tells the user when it fails.
export const telling = (action) => async (event) => {
  try {
    await action(event);
  } catch (error) {
    tell(error.message, true);
  }
};

// Repeats an action while the page is in view. One that is slow comes round more seldom.
export async function every(milliseconds, action) {
  for (;;) {
    const started = performance.now();
    if (!document.hidden) await telling(action)();
    await sleep(Math.max(milliseconds, Math.min(20 * (performance.now() - started), 30000)));
  }
}

// The text of a file that the user chose, which Windows may have saved as UTF-16.
export async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  return new TextDecoder(encoding).decode(bytes);
}
