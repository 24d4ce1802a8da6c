// Keys, dialogs and claims for the desk and the list. A key presses the element with its data-key.

const RENEW_EVERY = 45_000;
// Someone who has walked away stops renewing, so that their case goes back to the queue.
const AWAY_AFTER = 5 * 60_000;

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const focusedRow = () => document.activeElement.closest("#desk .list-row");
const isPoll = (event) => event.detail.requestConfig?.elt.hasAttribute("data-poll");
let lastActive = Date.now();
let placeToKeep = [];

function moveRow(step) {
  const rows = all("#desk .list-row");
  rows[Math.max(0, Math.min(rows.indexOf(focusedRow()) + step, rows.length - 1))].focus();
}

function unveil() {
  const show = one("#desk").classList.toggle("unmasked");
  for (const veil of all(".veil")) veil.open = show;
}

const listKeys = {
  j: () => moveRow(1),
  k: () => moveRow(-1),
  x: () => focusedRow()?.querySelector("input").click(),
  o: () => focusedRow()?.querySelector("[data-opens-row]").click(),
};

function press(key) {
  if (key === "v") return unveil();
  if (key in listKeys && one("#desk .list-row")) return listKeys[key]();
  const target = all("#desk [data-key]").find((element) => element.dataset.key === key);
  if (!target) return false;
  // With nothing selected, a verdict is for the row in focus.
  if (target.closest(".bulk") && !one("[name=seen]:checked")) listKeys.x();
  return target.matches("input, textarea") ? target.focus() : target.click();
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  // Or the browser would press the first button of the form, which is Keep.
  if (event.key === "Enter" && event.target.matches("#desk :is([type=checkbox], [type=radio]):not(dialog *)")) event.preventDefault();
  if (event.key === "Escape") event.target.closest("#desk .card")?.focus();
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!one("#desk") || one("dialog[open]")) return;
  // A key that is held down must not decide cases that nobody has read.
  if (event.repeat && !(event.key in listKeys && one("#desk .list-row"))) return;
  if (press(event.key) !== false) event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
  target.closest("[data-closes]")?.closest("dialog").close();
});

// A dialog that opened before anything had the focus has nowhere to give it back to.
document.addEventListener("close", () => {
  if (!document.activeElement.closest("#desk")) one("#desk [autofocus]")?.focus();
}, true);

// A picture is fetched only when asked for, and in a frame, as this page may load none from outside.
document.addEventListener("toggle", ({ target }) => {
  if (!target.dataset.picture) return;
  target.querySelector("iframe")?.remove();
  if (target.open) target.append(Object.assign(document.createElement("iframe"), { src: target.dataset.picture, title: "The picture" }));
}, true);

// Say how many comments a decision would cover.
function count() {
  const copies = all("[name=wave]:checked").reduce((sum, box) => sum + Number(box.dataset.count), 0);
  const covers = copies ? (copies + 1).toLocaleString("en") : "";
  for (const label of all("[data-covers]")) label.textContent = covers;
  const selected = all("[name=seen]:checked").length;
  for (const label of all("[data-selected]")) label.textContent = selected ? `${selected} selected` : "Select all";
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-selects-all]")) for (const box of all("[name=seen]:enabled")) box.checked = target.checked;
  count();
});
count();

// The rows from the one in focus on, so that the focus can stay in its place when the list changes.
let rowsAhead = [];
document.addEventListener("focusin", () => {
  const rows = all("[data-row]");
  if (focusedRow()) rowsAhead = rows.slice(rows.indexOf(focusedRow())).map((row) => row.dataset.row);
});

document.addEventListener("htmx:beforeSwap", (event) => {
  if (!isPoll(event)) placeToKeep = rowsAhead;
  // A redirect means that the session has ended.
  if (new URL(event.detail.xhr.responseURL).pathname.startsWith("/sign-in/")) {
    event.preventDefault();
    location.reload();
  }
});

document.addEventListener("htmx:afterSettle", (event) => {
  if (isPoll(event)) return;
  count();
  one("#announcer").textContent = all("[data-announce]").map((part) => part.textContent).join(" ");
  const rows = all("[data-row]");
  if (placeToKeep.length) (rows.find((row) => placeToKeep.includes(row.dataset.row)) ?? rows.at(-1))?.focus();
  if (one(".case") || one("#desk > .notice")) scrollTo(0, 0);
});

document.addEventListener("htmx:afterRequest", (event) => {
  if (!isPoll(event)) one("#offline").hidden = Boolean(event.detail.successful);
});

for (const type of ["keydown", "pointermove", "pointerdown", "scroll"]) {
  document.addEventListener(type, () => (lastActive = Date.now()), { passive: true });
}

setInterval(() => {
  const desk = one("#desk[data-renew]");
  if (!desk || Date.now() - lastActive > AWAY_AFTER) return;
  const headers = JSON.parse(desk.getAttribute("hx-headers"));
  fetch(desk.dataset.renew, { method: "POST", headers }).catch(() => {});
}, RENEW_EVERY);
