// The dashboard.

import { $, all, api, notify, onSubmit, poll, RequestError, refresh, reportingErrors, targetOf } from "./site.js";

const form = $("#settings", HTMLFormElement);
const marks = () => $("#marks").dataset;
const firstRun = marks().run;

/** @type {Set<string | undefined>} */
const openGenes = new Set();
/** The fields that have been typed in, and not yet sent. @type {Set<HTMLInputElement>} */
const edited = new Set();
/** @type {string | undefined} */
let versionDrawn;
let lastAnswer = Date.now();

function showSettings() {
  /** @type {{ name: string, value: string, pending: string[] }[]} */
  const settings = JSON.parse(marks().settings ?? "[]");
  for (const { name, value, pending } of settings) {
    const input = $(`#settings [name="${name}"]`, HTMLInputElement);
    if (!edited.has(input)) input.value = value;
    $(`#settings [name="${name}"] + small`).textContent = pending.join("; ");
  }
}

async function showStatus() {
  try {
    await refresh($("#status"), "/run/status", { timeout: 4000 });
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    const seconds = Math.round((Date.now() - lastAnswer) / 1000);
    Object.assign($("#state"), { textContent: "Unknown", className: "" });
    $("#age").textContent = `${error.message} The last news is ${seconds} s old.`;
    for (const stale of all("#status :is(.tiles, #workers, button)")) stale.hidden = true;
    return;
  }
  lastAnswer = Date.now();
  if (marks().run === firstRun) showSettings();
  else location.reload();
}

async function showPlots() {
  const { version } = marks();
  const query = [...openGenes].map((gene) => `gene=${gene}`).join("&");
  const prepare = () => {
    for (const gene of openGenes) $(`[data-gene="${gene}"]`, HTMLDetailsElement).open = true;
  };
  await refresh($("#plots"), `/run/plots?${query}`, { prepare });
  versionDrawn = version;
}

/** @type {(event: Event) => Promise<void>} */
async function toggleGene(event) {
  const { gene } = targetOf(event).dataset;
  if (!targetOf(event).hasAttribute("open")) openGenes.delete(gene);
  else if (gene && !openGenes.has(gene)) {
    openGenes.add(gene);
    await showPlots();
  }
}
$("#plots").addEventListener("toggle", reportingErrors(toggleGene), { capture: true });

$("#status").onclick = reportingErrors(async (event) => {
  const { action } = targetOf(event).dataset;
  if (!action) return;
  await api(`/api/run/${action}`, null);
  await showStatus();
});

form.oninput = (event) => edited.add(/** @type {HTMLInputElement} */ (event.target));
onSubmit(form, async () => {
  if (!edited.size) return notify("Nothing has been changed.");
  const changes = [...edited].map((input) => [input.name, input.value]);
  await api("/api/run/set", changes);
  edited.clear();
  notify("Sent to the breeder.");
  await showStatus();
});

showSettings();
poll(2000, showStatus, 4000);
poll(3000, () => versionDrawn !== marks().version && showPlots());
