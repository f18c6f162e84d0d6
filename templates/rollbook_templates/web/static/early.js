// A page shows before its modules have loaded. What is done in that moment waits for them: else a switch or a chosen
// file would be lost, and the browser would post a form as it is and show the bare refusal.
{
  const changed = new Set();
  let sent = null;
  const holders = {
    change(event) {
      event.stopPropagation();
      changed.add(event.target);
    },
    submit(event) {
      event.preventDefault();
      event.stopPropagation();
      sent = event;
    },
  };
  for (const [type, hold] of Object.entries(holders)) addEventListener(type, hold, true);
  addEventListener("DOMContentLoaded", () => {
    for (const [type, hold] of Object.entries(holders)) removeEventListener(type, hold, true);
    for (const field of changed) field.dispatchEvent(new Event("change", { bubbles: true }));
    if (sent?.submitter) sent.submitter.click();
    else sent?.target.dispatchEvent(new Event("submit", { bubbles: true, cancelable: true }));
  });
}
