// Files dropped on a class's page, or on the first page, from where they can be given to a class.
import { byId, element } from "./dom.js";
import { refresh } from "./refresh.js";
import { headers } from "./teacher-server.js";
import { acceptUploads } from "./uploads.js";

const reportAddress = (ids, lab) => `/teacher/read/reports?${new URLSearchParams([...ids.map((id) => ["session", id]), ["lab", lab]])}`;

export function acceptHandIns(area) {
  const classCode = area.dataset.import;
  const typed = (name) => area.querySelector(`[data-field=${name}]`)?.value.trim() ?? "";
  const desk = acceptUploads(area, {
    address: "/teacher/import",
    headers,
    fields: { class: classCode },
    // One person's name is not for a pile of files.
    choices: ({ several }) => ({ lab: typed("lab"), student: several ? "" : typed("student") }),
    sessionAddress: (id) => `/teacher/sessions/${id}`,
    reportAddress: classCode ? null : reportAddress,
    onStored() {
      document.querySelectorAll("[data-when=stored]").forEach(refresh);
      offerToGive(desk);
    },
  });
  area.addEventListener("change", ({ target }) => target.dataset.field && desk.readAgain());
}

// Only what was dropped just now: older rolls with no class may be anybody's.
function offerToGive(desk) {
  const form = byId("give");
  if (!form) return;
  const ids = desk.uploads.flatMap((upload) => upload.sessionIds);
  form.firstElementChild.replaceChildren(...ids.map((id) => element("input", { type: "hidden", name: "session", value: id })));
  if (form.hidden) desk.area.querySelector(".upload-summary").after(form);
  form.hidden = false;
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-tick-all]")) target.form.querySelectorAll("[name=session]").forEach((box) => (box.checked = target.checked));
});
