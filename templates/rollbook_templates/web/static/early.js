// A page shows before its modules have loaded. A form that is sent in that moment waits for them, where the browser
// would post it as it is and show the bare refusal.
{
  let waiting = null;
  const hold = (event) => {
    event.preventDefault();
    event.stopPropagation();
    waiting = event;
  };
  addEventListener("submit", hold, true);
  addEventListener("DOMContentLoaded", () => {
    removeEventListener("submit", hold, true);
    if (waiting?.submitter) waiting.submitter.click();
    else waiting?.target.dispatchEvent(new Event("submit", { bubbles: true, cancelable: true }));
  });
}
