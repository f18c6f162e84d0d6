// A zip or a folder. The server says which of its files count, and whose their paths say they are.
import { counted, element } from "./dom.js";
import { decoded, noteList } from "./outcome.js";
import { Card } from "./upload-card.js";
import { Upload } from "./upload.js";

export class Pile extends Card {
  constructor(desk, title, { zip, folder }) {
    super(desk, title, true);
    Object.assign(this, { title, zip, folder });
    this.part(".again").hidden = true;
  }

  send() {
    this.queue(async () => {
      const body = new FormData();
      const inside = this.folder ? await filesIn(this.folder) : [];
      if (this.zip) body.set("file", this.zip);
      body.set("title", this.title);
      body.set("paths", inside.map(({ fullPath }) => fullPath.slice(this.folder.fullPath.length).replaceAll("\n", " ")).join("\n"));
      const { files, notes } = await this.post("/teacher/pile", body);
      const contents = await Promise.all(
        files.map(({ source, base64, at }) =>
          this.zip ? new File([decoded(base64)], source.split("/").pop()) : new Promise((...ends) => inside[at].file(...ends)).catch(() => null),
        ),
      );
      const unread = files.filter((_, index) => !contents[index]).map(({ source }) => `${source} cannot be opened. If its path is long, shorten it.`);
      this.setState("unpacked");
      this.outcome.replaceChildren(element("p", {}, `Holds ${counted(files.length, "spreadsheet")}.`), noteList([...notes, ...unread]));
      if (notes.length || unread.length) this.raise();
      files.forEach(({ source, author }, index) => {
        if (contents[index]) new Upload(this.desk, { file: contents[index], several: true, source, author }).send();
      });
    });
  }
}

async function filesIn(folder) {
  const reader = folder.createReader();
  const found = [];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const entry of some) found.push(...(entry.isDirectory ? await filesIn(entry) : [entry]));
  }
  return found;
}
