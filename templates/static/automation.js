// Shows only the conditions that are in use. Without scripts the form shows them all.

const form = document.getElementById("automation");
const more = document.getElementById("more");

function show(clause, isUsed) {
  clause.hidden = !isUsed;
  more.querySelector(`[value="${clause.dataset.condition}"]`).hidden = isUsed;
  for (const control of clause.querySelectorAll("input, select, textarea")) control.disabled = !isUsed;
}

for (const clause of form.querySelectorAll("[data-condition]")) show(clause, !("unused" in clause.dataset));
more.hidden = false;

more.addEventListener("change", () => {
  const clause = form.querySelector(`[data-condition="${more.value}"]`);
  show(clause, true);
  more.value = "";
  const first = clause.querySelector("input, select, textarea");
  if (first.options && !first.value) first.selectedIndex = 1;
  first.focus();
  form.dispatchEvent(new Event("input"));
});

form.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-drops]")) return;
  show(target.closest("[data-condition]"), false);
  more.focus();
  form.dispatchEvent(new Event("input"));
});
