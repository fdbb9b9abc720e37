// The dashboard.

import { $, ask, every, refill, tell, telling } from "./site.js";

const openGenes = new Set();
let gamesDrawn;

const showStatus = () => refill($("#status"), "/run/status");

async function showPlots() {
  const games = $("[data-games]").dataset.games;
  const query = [...openGenes].map((gene) => `gene=${gene}`).join("&");
  await refill($("#plots"), `/run/plots?${query}`, () => {
    for (const gene of openGenes) $(`[data-gene="${gene}"]`).open = true;
  });
  gamesDrawn = games;
}

$("#plots").addEventListener("toggle", telling(async ({ target }) => {
  if (!target.open) openGenes.delete(target.dataset.gene);
  else if (!openGenes.has(target.dataset.gene)) {
    openGenes.add(target.dataset.gene);
    await showPlots();
  }
}), { capture: true });

$("#status").onclick = telling(async ({ target }) => {
  if (!target.dataset.action) return;
  await ask(`/api/run/${target.dataset.action}`, null);
  await showStatus();
});

$("#settings").onsubmit = telling(async (event) => {
  event.preventDefault();
  const changed = [...event.target.querySelectorAll("input")].filter((own) => own.value !== own.defaultValue);
  if (!changed.length) return tell("Nothing has been changed.");
  await ask("/api/run/set", changed.map((own) => [own.name, own.value]));
  for (const own of changed) own.defaultValue = own.value;
  tell("Sent to the breeder.");
  await showStatus();
});

every(2000, showStatus);
every(6000, () => gamesDrawn !== $("[data-games]").dataset.games && showPlots());
