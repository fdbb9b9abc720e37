// The league's standings, and its form.

import { $, api, poll, refresh, notify, reportingErrors, textOf } from "./site.js";

let ranking = "elo";

function sort() {
  const rows = [...document.querySelectorAll("tr[data-elo]")];
  rows.sort((a, b) => a.dataset[ranking] - b.dataset[ranking]);
  for (const row of rows) row.cells[0].textContent = row.dataset[ranking];
  $("#standings tr").after(...rows);
  for (const heading of document.querySelectorAll(".sort")) heading.ariaPressed = heading.dataset.sort === ranking;
}

const showStandings = () => refresh($("#standings"), "/league/standings", sort);

if ($("#standings")) {
  $("#address").textContent = location.origin;
  $("#standings").onclick = ({ target }) => {
    if (!target.dataset.sort) return;
    ranking = target.dataset.sort;
    sort();
  };
  $("#submission").onsubmit = reportingErrors(async (event) => {
    event.preventDefault();
    const form = new FormData(event.target);
    const submission = { name: form.get("name"), genome: await textOf(form.get("genome")) };
    notify(`${await api("/api/league/players", submission)} has joined the league.`);
    event.target.reset();
    await showStandings();
  });
  poll(3000, showStandings);
}
