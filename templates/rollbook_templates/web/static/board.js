// The projector: joins the summary, the lesson's step and the teacher's buttons to what is drawn.
import { watchClass } from "./board-feed.js";
import { showFrame } from "./board-frame.js";
import { namesView } from "./board-names.js";
import { fill, fit } from "./board-pane.js";
import { createStages } from "./board-stages.js";
import { VIEWS } from "./board-views.js";
import { createVirtual } from "./board-virtual.js";
import { byId, setText } from "./dom.js";

let summary = null;
let withNames = false;
let drawn = "";
const isTall = matchMedia("(orientation: portrait)"); // where the height follows what is drawn
const virtual = createVirtual();
const feed = watchClass(byId("board").dataset.address, () => withNames, arrived);
const stages = createStages(byId("stages"), (on) => feed.throwSwitch("theory_revealed", on), draw);

function arrived(next) {
  const before = summary;
  summary = next;
  virtual.keepIfSame(summary.parts);
  stages.follow(summary, before);
  draw(before);
}

function draw(before = null) {
  setText(byId("show-names"), withNames ? "Hide names" : "Show names");
  if (!summary) return;
  const stage = stages.shown(summary);
  showFrame(summary, stage, virtual);
  fit(byId("heading"));
  const { clientWidth, clientHeight } = byId("middle");
  const state = JSON.stringify([summary, stage, withNames, virtual.presses(), clientWidth, isTall.matches || clientHeight]);
  if (state === drawn) return;
  drawn = state;
  const { view, side = [] } = VIEWS[stage](summary, { before, virtual });
  const names = withNames && summary.names;
  byId("side").hidden = Boolean(names) || side.length === 0;
  fit(byId("invitation"));
  fill(byId("side"), side);
  fill(byId("view"), names ? [namesView(names)] : view);
}

const ACTIONS = {
  async virtual() {
    if (!["compare", "closing"].includes(stages.shown(summary))) await stages.go("compare");
    if (summary.revealed) virtual.add(summary.parts);
    draw();
  },
  "show-names"() {
    withNames = !withNames;
    draw();
    feed.refresh();
  },
  recording: () => feed.throwSwitch("recording_open", !summary.open),
  "full-screen": () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
};

byId("full-screen").hidden = !document.fullscreenEnabled;
for (const [id, act] of Object.entries(ACTIONS)) {
  const button = byId(id);
  button.addEventListener("click", () => feed.first.then(act));
  addEventListener("keydown", (event) => {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
    if (isPlain && !button.hidden && event.key.toUpperCase() === button.getAttribute("aria-keyshortcuts")) button.click();
  });
}
addEventListener("resize", () => draw());
new ResizeObserver(() => requestAnimationFrame(() => draw())).observe(byId("alerts"));
