// Shows what the dragged thresholds would mean. The server has worked out each hundredth.

const forecast = JSON.parse(document.getElementById("forecast").textContent);
const form = document.getElementById("thresholds");
const fields = form.elements;

const amount = (number, digits = number < 10 ? 1 : 0) => number.toLocaleString("en", { maximumFractionDigits: digits });

const step = (threshold) => Math.round(100 * threshold);

function show() {
  const { above, abuse_above: abuse } = forecast;
  const [holds, removes] = [fields.holds.checked, fields.removes.checked];
  fields.hold.disabled = !holds;
  fields.remove.disabled = !removes;
  fields.hold.value = Math.max(fields.hold.value, fields.review.value);
  fields.remove.value = Math.max(fields.remove.value, (holds ? fields.hold : fields.review).value);
  const review = step(fields.review.value);
  // A step past the last stands for "never".
  const remove = step(Math.min(removes ? fields.remove.value : 2, forecast.earned ?? 2));
  const hide = Math.min(holds ? step(fields.hold.value) : remove, remove);
  const removals = forecast.within_cap[remove] ?? 0;
  const cases = above[Math.min(review, remove)] - removals;
  const missed = abuse[0] - abuse[Math.min(review, remove)];
  const readings = {
    "review-at": `${amount(100 * fields.review.value, 2)}%`,
    "hold-at": `${amount(100 * fields.hold.value, 2)}%`,
    "remove-at": `${amount(100 * fields.remove.value, 2)}%`,
    cases: amount(cases),
    held: amount((above[hide] ?? 0) - removals),
    "over-cap": amount((forecast.removable[remove] ?? 0) - removals),
    hours: amount((cases * forecast.seconds_a_case) / 3600),
    removals: amount(removals),
    wrong: amount(removals && removals * (1 - abuse[remove] / above[remove])),
    missed: amount(missed),
    "missed-share": `${Math.round((100 * missed) / (abuse[0] || 1))}%`,
  };
  for (const [name, reading] of Object.entries(readings)) fields[name].value = reading;
}

form.addEventListener("input", ({ target }) => {
  // Only a slider that is moved snaps to hundredths, so that an untouched one stays exact.
  if (target.type === "range") target.value = Math.round(100 * target.value) / 100;
  show();
});
show();
