// Helpers for every page: requests to the server, and notices to the user.

/**
 * The element that the page is known to have.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {new () => T} [type]
 * @returns {T}
 */
export function $(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`The page has no ${selector}.`);
  return /** @type {T} */ (found);
}

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
export const all = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** @type {(event: Event) => HTMLElement} */
export const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/** @type {(milliseconds: number) => Promise<void>} */
export const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/**
 * A string among the children is always text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Node[]) => SVGElement} */
export function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, `${value}`);
  node.append(...children);
  return node;
}

// The token is in the link's fragment, which is never sent to a server or a proxy.
const linkToken = new URLSearchParams(location.hash.slice(1)).get("token");
if (linkToken) {
  localStorage.token = linkToken;
  history.replaceState(null, "", location.pathname + location.search);
}

let hideTimer = 0;
/** @type {(message: string, isError?: boolean) => void} */
export function notify(message, isError = false) {
  Object.assign($("#notice"), { textContent: message, hidden: false, className: isError ? "bad" : "" });
  clearTimeout(hideTimer);
  hideTimer = setTimeout(() => Object.assign($("#notice"), { hidden: true }), isError ? 12000 : 4000);
}

const NO_ANSWER = "The server does not answer.";

export class RequestError extends Error {
  /** @param {string} message @param {number} status 0 if there was no answer. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @type {(path: string, options: RequestInit) => Promise<string>} */
async function send(path, options) {
  const [response, text] = await fetch(path, options)
    .then((head) => Promise.all([head, head.text()]))
    .catch(() => Promise.reject(new RequestError(NO_ANSWER, 0)));
  if (!response.ok) throw new RequestError(text, response.status);
  if ($("#notice").textContent === NO_ANSWER) $("#notice").hidden = true;
  return text;
}

/**
 * GETs JSON, or POSTs `body` if there is one. Prompts for the token on a 401.
 * @template T
 * @param {string} path
 * @param {unknown} [body]
 * @returns {Promise<T>}
 */
export async function api(path, body) {
  // A header cannot carry other characters, so no token has them.
  const token = /^[ -~]+$/.test(localStorage.token ?? "") ? localStorage.token : "";
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${token}` };
  const options = body === undefined ? {} : { method: "POST", headers, body: JSON.stringify(body) };
  try {
    return JSON.parse(await send(path, options));
  } catch (error) {
    if (!(error instanceof RequestError) || error.status !== 401) throw error;
    const typed = prompt(`${localStorage.token ? "That token was refused. " : ""}${error.message}`)?.trim();
    if (!typed) throw error;
    localStorage.token = typed;
    return api(path, body);
  }
}

/**
 * The same for a request that changes nothing. It is repeated while the server is down or busy.
 * @template T
 * @param {string} path
 * @param {unknown} [body]
 * @returns {Promise<T>}
 */
export async function ask(path, body) {
  for (;;) {
    try {
      return await api(path, body);
    } catch (error) {
      if (!(error instanceof RequestError) || ![0, 502, 503, 504].includes(error.status)) throw error;
      notify(error.message, true);
      await sleep(1000);
    }
  }
}

/** @type {WeakMap<HTMLElement, string>} */
const markups = new WeakMap();

/**
 * Replaces the content of `part` with escaped HTML from the server, keeping scroll and focus.
 * @param {HTMLElement} part
 * @param {string} path
 * @param {{ prepare?: () => void, timeout?: number }} options
 */
export async function refresh(part, path, { prepare, timeout } = {}) {
  const markup = await send(path, { signal: timeout ? AbortSignal.timeout(timeout) : null }).catch((error) => {
    markups.delete(part);
    throw error;
  });
  // A button that is replaced while it is pressed never gets its click, and a command cannot be copied.
  const isCopying = all("code", part).some((code) => !getSelection()?.isCollapsed && getSelection()?.containsNode(code, true));
  if (markup === markups.get(part) || part.querySelector(":is(a, button):active") || isCopying) return;
  const scrolled = all(".scroll", part).map((box) => box.scrollLeft);
  const focused = all("a, button, summary", part).findIndex((own) => own.matches(":focus"));
  part.innerHTML = markup;
  markups.set(part, markup);
  prepare?.();
  for (const [index, box] of all(".scroll", part).entries()) box.scrollLeft = scrolled[index] ?? 0;
  all("a, button, summary", part)[focused]?.focus({ preventScroll: true });
}

/**
 * Wraps an event handler, so that its errors are shown to the user.
 * @template {unknown[]} Arguments
 * @param {(...values: Arguments) => unknown} action
 * @returns {(...values: Arguments) => Promise<void>}
 */
export function reportingErrors(action) {
  return async (...values) => {
    try {
      await action(...values);
    } catch (error) {
      notify(error instanceof Error ? error.message : `${error}`, true);
    }
  };
}

/**
 * Handles the submissions of a form, and ignores any that comes while one is under way.
 * @type {(form: HTMLFormElement, action: () => unknown) => void}
 */
export function onSubmit(form, action) {
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    await reportingErrors(action)();
    form.ariaBusy = null;
  };
}

/**
 * Repeats an action while the page is visible. A slow action is repeated less often.
 * @type {(milliseconds: number, action: () => unknown, slowest?: number) => Promise<void>}
 */
export async function poll(milliseconds, action, slowest = 30000) {
  for (;;) {
    const started = performance.now();
    if (!document.hidden) await reportingErrors(action)();
    await sleep(Math.max(milliseconds, Math.min(20 * (performance.now() - started), slowest)));
  }
}

/**
 * The text of a chosen file. The server reads one that is compressed, or is not in UTF-8.
 * @type {(file: File) => Promise<string>}
 */
export async function textOf(file) {
  if (file.size > 2 << 20) throw new Error(`${file.name} is larger than the 2 MiB that may be sent.`);
  const text = await file.text();
  if (!text.includes("\0") && !text.includes("\uFFFD")) return text;
  const bytes = Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte));
  return api("/api/text", { name: file.name, base64: btoa(bytes.join("")) });
}
