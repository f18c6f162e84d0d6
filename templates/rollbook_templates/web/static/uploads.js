// Takes what is dropped or picked: spreadsheets, and on the teacher's pages folders and zips of them.
import { counted, setText } from "./dom.js";
import { Shelf } from "./shelf.js";
import { Pile, Upload } from "./upload.js";

export function acceptUploads(area, destination) {
  const zone = area.querySelector(".drop-zone");
  const picker = zone.querySelector("input");
  const { address, fields, headers } = destination;
  let turn = Promise.resolve();
  const desk = {
    area,
    destination,
    uploads: [],
    shelf: new Shelf([address, fields?.class, headers.Authorization?.slice(-8)].join(" ")),
    inTurn: (work) => (turn = turn.then(work).then(desk.summarise)),
    summarise: () => summarise(area),
    readAgain: () => desk.inTurn(() => desk.uploads.forEach((upload) => upload.followChoices())),
  };
  const take = (files) => {
    for (const file of files) {
      if (picker.multiple && /\.zip$/i.test(file.name)) new Pile(desk, file.name, { zip: file }).send();
      else new Upload(desk, { file, several: files.length > 1 }).send();
    }
  };
  const takeDropped = ({ items, files }) => {
    const entries = [...items].filter(({ kind }) => kind === "file").map((item) => item.webkitGetAsEntry?.());
    const isFolder = (index) => picker.multiple && entries[index]?.isDirectory;
    entries.forEach((folder, index) => isFolder(index) && new Pile(desk, folder.name, { folder }).send());
    take([...files].filter((_, index) => !isFolder(index)));
  };
  picker.addEventListener("change", () => {
    take([...picker.files]);
    picker.value = "";
  });
  for (const name of ["dragover", "dragleave", "drop"]) {
    zone.addEventListener(name, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", name === "dragover");
      if (name === "drop") takeDropped(event.dataTransfer);
    });
    // A browser would open a file that misses the zone, in place of this page.
    addEventListener(name, (event) => {
      if (event.dataTransfer.types.includes("Files") && event.target.type !== "file") event.preventDefault();
    });
  }
  addEventListener("beforeunload", (event) => {
    if (area.querySelector("[data-state=waiting]:not([data-kept]), .unkept:not([hidden])")) event.preventDefault();
  });
  for (const kept of desk.shelf.all()) new Upload(desk, kept).send();
  return desk;
}

function summarise(area) {
  const count = (selector) => area.querySelectorAll(`.upload${selector}`).length;
  const [all, stuck] = [count(":not([data-state=unpacked])"), count(":is([data-state=question], [data-state=problem])")];
  const stored = `${count("[data-state=stored]")} of ${counted(all, "file")} stored`;
  setText(area.querySelector(".upload-summary"), !all ? "" : stuck ? `${stored}; ${stuck} to settle.` : `${stored}.`);
}
