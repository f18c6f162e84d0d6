// A finished experiment: the lab's answer and each part's verdict in a few sentences, with one chart for each part.
import { element } from "./dom.js";
import { createHistogram } from "./histogram.js";
import { showError, showProgress } from "./outcome.js";
import { runJob } from "./server.js";

// Returns a function that takes any text which changes with the rolls, and fetches the result if that is new.
// Given null, it says that rolls are still on their way.
export function createResult(holder, address, getHeaders) {
  let asked;

  async function fetchFor(state) {
    showProgress(holder, "Working out the result");
    try {
      const result = await runJob(address, { headers: getHeaders(), body: {} }, () => {});
      if (asked === state) draw(holder, result);
    } catch (error) {
      if (asked !== state) return;
      showError(holder, error);
      holder.append(element("button", { type: "button", click: () => fetchFor(state) }, "Try again"));
    }
  }

  return (state) => {
    if (state === asked) return;
    asked = state;
    if (state === null) holder.replaceChildren(element("p", {}, "Your result will appear when every roll is saved."));
    else fetchFor(state);
  };
}

const paragraphs = (said) => said.map(({ lead, text }) => element("p", {}, lead ? element("b", {}, `${lead} `) : "", text));

function draw(holder, { said: overall, parts }) {
  holder.replaceChildren(overall.length ? element("div", { class: "result" }, ...paragraphs(overall)) : "");
  for (const { title, said, chart } of parts) {
    const drawing = element("div", { class: "histogram" });
    const figure = element("figure", {}, drawing, element("figcaption", { class: "hint" }, `${chart.caption}. The orange line is theory.`));
    holder.append(element("div", { class: "result" }, parts.length > 1 ? element("h3", {}, title) : "", ...paragraphs(said), figure));
    createHistogram(drawing)(chart.totals, chart.counts, chart.expected, chart);
  }
}
