// Shows a report's web page inside this one. The frame has a policy of its own, which allows its styles and no script.
import { decoded } from "./outcome.js";

export async function showReport(frame, file) {
  frame.hidden = false;
  if (!frame.contentDocument?.location.pathname.endsWith("/report-frame")) {
    await new Promise((resolve) => Object.assign(frame, { onload: resolve, src: "/report-frame" }));
  }
  const page = frame.contentDocument;
  if (!page) throw new Error("The server did not answer. Check the connection, and try again.");
  page.documentElement.innerHTML = new TextDecoder().decode(decoded(file.base64));
  page.documentElement.lang = document.documentElement.lang;
  // As tall as the report, so that a phone has one page to scroll.
  frame.fitter?.disconnect();
  const fit = () => (frame.style.height = `${Math.ceil(page.documentElement.getBoundingClientRect().height) + 2}px`);
  frame.fitter = new ResizeObserver(() => requestAnimationFrame(fit));
  frame.fitter.observe(page.body);
  fit();
}
