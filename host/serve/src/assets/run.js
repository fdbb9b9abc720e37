// The dashboard.

import { $, api, poll, refresh, notify, reportingErrors } from "./site.js";

const openGenes = new Set();
let gamesDrawn;

const showStatus = () => refresh($("#status"), "/run/status");

async function showPlots() {
  const games = $("[data-games]").dataset.games;
  const query = [...openGenes].map((gene) => `gene=${gene}`).join("&");
  await refresh($("#plots"), `/run/plots?${query}`, () => {
    for (const gene of openGenes) $(`[data-gene="${gene}"]`).open = true;
  });
  gamesDrawn = games;
}

$("#plots").addEventListener("toggle", reportingErrors(async ({ target }) => {
  if (!target.open) openGenes.delete(target.dataset.gene);
  else if (!openGenes.has(target.dataset.gene)) {
    openGenes.add(target.dataset.gene);
    await showPlots();
  }
}), { capture: true });

$("#status").onclick = reportingErrors(async ({ target }) => {
  if (!target.dataset.action) return;
  await api(`/api/run/${target.dataset.action}`, null);
  await showStatus();
});

$("#settings").onsubmit = reportingErrors(async (event) => {
  event.preventDefault();
  const changed = [...event.target.querySelectorAll("input")].filter((input) => input.value !== input.defaultValue);
  if (!changed.length) return notify("Nothing has been changed.");
  await api("/api/run/set", changed.map((input) => [input.name, input.value]));
  for (const input of changed) input.defaultValue = input.value;
  notify("Sent to the breeder.");
  await showStatus();
});

poll(2000, showStatus);
poll(6000, () => gamesDrawn !== $("[data-games]").dataset.games && showPlots());
