// A finished experiment: its verdict in a few sentences, and one chart for each part.
import { element } from "./dom.js";
import { createHistogram } from "./histogram.js";

export function showResult(holder, { parts }) {
  holder.replaceChildren();
  for (const { title, said, chart } of parts) {
    const drawing = element("div", { class: "histogram" });
    const sentences = said.map(({ lead, text }) => element("p", {}, lead ? element("b", {}, `${lead} `) : "", text));
    const figure = element("figure", {}, drawing, element("figcaption", { class: "hint" }, `${chart.caption}. The orange line is theory.`));
    holder.append(element("div", { class: "result" }, parts.length > 1 ? element("h3", {}, title) : "", ...sentences, figure));
    createHistogram(drawing)(chart.totals, chart.counts, chart.expected, chart);
  }
}
