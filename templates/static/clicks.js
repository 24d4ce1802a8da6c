// A double click acts once. The server ignores a repeat of one form, but the second click may
// land on the next case or page, so it has to be stopped here.
const DOUBLE_CLICK_MS = 600;
const DOUBLE_CLICK_PX = 24;
const GIVE_UP_MS = 5000;

document.addEventListener("click", (event) => {
  // A key press has no place on the screen.
  if (!event.detail || !event.target.closest("button")) return;
  const [at, x, y] = JSON.parse(sessionStorage.lastClick ?? "[0, 0, 0]");
  if (Date.now() - at < DOUBLE_CLICK_MS && Math.hypot(event.clientX - x, event.clientY - y) < DOUBLE_CLICK_PX) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    sessionStorage.lastClick = JSON.stringify([Date.now(), event.clientX, event.clientY]);
  }
}, true);

// Sending a form again would throw away the first answer, which may hold a secret.
let sentAt = 0;
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post" || event.submitter?.hasAttribute("data-downloads")) return;
  if (Date.now() - sentAt < GIVE_UP_MS) event.preventDefault();
  else sentAt = Date.now();
});
addEventListener("pageshow", () => (sentAt = 0));
