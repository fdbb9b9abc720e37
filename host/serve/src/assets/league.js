// The league's standings, and its form.

import { $, all, api, notify, onSubmit, poll, refresh, targetOf, textOf } from "./site.js";

let ranking = "elo";

function sort() {
  /** @type {(row: HTMLElement) => number} */
  const place = (row) => Number(row.dataset[ranking] ?? Number.MAX_SAFE_INTEGER);
  const rows = all("tr[data-elo]").sort((a, b) => place(a) - place(b));
  for (const row of rows) row.children[0].textContent = row.dataset[ranking] ?? "";
  $("#standings tr").after(...rows);
  for (const heading of all(".sort")) heading.ariaPressed = `${heading.dataset.sort === ranking}`;
}

const showStandings = () => refresh($("#standings"), "/league/standings", { prepare: sort });

if (document.querySelector("#standings")) {
  $("#address").textContent = location.origin;
  $("#standings").onclick = (event) => {
    ranking = targetOf(event).dataset.sort ?? ranking;
    if (targetOf(event).dataset.sort) sort();
  };
  const form = $("#submission", HTMLFormElement);
  onSubmit(form, async () => {
    const fields = new FormData(form);
    const genome = await textOf(/** @type {File} */ (fields.get("genome")));
    notify(`${await api("/api/league/players", { name: fields.get("name"), genome })} has joined the league.`);
    form.reset();
    await showStandings();
  });
  poll(3000, showStandings);
}
