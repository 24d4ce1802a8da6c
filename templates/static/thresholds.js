// Shows what the dragged thresholds would mean. The server has worked out each hundredth.

const forecast = JSON.parse(document.getElementById("forecast").textContent);
const form = document.getElementById("thresholds");
const fields = form.elements;

const amount = (number, digits = number < 10 ? 1 : 0) => number.toLocaleString("en", { maximumFractionDigits: digits });

function show() {
  const { above, abuse_above: abuse } = forecast;
  const removes = fields.removes.checked;
  fields.remove.disabled = !removes;
  fields.remove.value = Math.max(fields.remove.value, fields.review.value);
  const [review, remove] = [fields.review, fields.remove].map((slider) => Math.round(100 * slider.value));
  const removals = removes ? above[remove] : 0;
  const cases = above[review] - removals;
  const missed = abuse[0] - abuse[review];
  const readings = {
    "review-at": `${amount(100 * fields.review.value, 2)}%`,
    "remove-at": `${amount(100 * fields.remove.value, 2)}%`,
    cases: amount(cases),
    hours: amount((cases * forecast.seconds_a_case) / 3600),
    removals: amount(removals),
    wrong: amount(removes ? removals - abuse[remove] : 0),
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
