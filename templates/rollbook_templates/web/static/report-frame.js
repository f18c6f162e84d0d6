// Shows reports inside this page, one below another. The frame's own policy allows their styles and no script.

export async function showReport(frame, [first, ...others]) {
  frame.hidden = false;
  if (!frame.contentDocument?.location.pathname.endsWith("/report-frame")) {
    await new Promise((resolve) => Object.assign(frame, { onload: resolve, src: "/report-frame" }));
  }
  const page = frame.contentDocument;
  if (!page) throw new Error("The server did not answer. Check the connection, and try again.");
  page.documentElement.innerHTML = first;
  for (const html of others) page.body.insertAdjacentHTML("beforeend", html);
  page.documentElement.lang = document.documentElement.lang;
  // As tall as the report, so that a phone has one page to scroll.
  frame.fitter?.disconnect();
  const fit = () => (frame.style.height = `${Math.ceil(page.documentElement.getBoundingClientRect().height) + 2}px`);
  frame.fitter = new ResizeObserver(() => requestAnimationFrame(fit));
  frame.fitter.observe(page.body);
  fit();
}
