// What stays on the board through every step: the question, the count, the signal and the class's progress.
import { byId, formatted, setText } from "./dom.js";

export const trialsOf = (part, n) => `${formatted(n)} ${n === 1 ? part.trial : part.trials}`;

export function showFrame(summary, stage, virtual) {
  const { n, parts, students, joined } = summary;
  document.title = `Board for ${summary.name} · Rollbook`;
  byId("board").dataset.stage = stage;
  setText(byId("class-name"), summary.name);
  setText(byId("lab"), summary.title);
  setText(byId("question"), summary.question);
  setText(byId("n"), formatted(n));
  const marked = summary.virtual ? `, ${summary.virtual === n ? "all" : formatted(summary.virtual)} virtual` : "";
  setText(byId("of"), (n === 1 ? parts[0].trial : parts[0].trials) + marked);

  const raised = parts.filter((part) => part.signal.raised);
  const where = parts.length > 1 ? ` in ${raised.map((part) => part.title).join("; ")}` : "";
  setText(byId("signal"), raised.length ? `Signal${where}: ${raised[0].signal.text}` : "");

  const here = students > joined ? `${formatted(joined)} of ${formatted(students)} joined` : `${formatted(joined)} joined`;
  const goal = trialsOf(parts[0], summary.planned) + (parts.length > 1 ? " of each" : "");
  const next = stage === "predict" ? `${formatted(summary.predicted)} predicted` : `${formatted(summary.finished)} reached ${goal}`;
  setText(byId("finished"), stage === "join" ? here : `${here} · ${next}`);
  byId("progress").value = summary.progress;
  byId("invitation").hidden = !summary.open || stage !== "join";
  byId("latecomers").hidden = !summary.open || stage === "join";
  byId("closed").hidden = summary.open;
  setText(byId("recording"), summary.open ? "Close recording" : "Open recording");
  byId("virtual").disabled = virtual.isFull();
}
