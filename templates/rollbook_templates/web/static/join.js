// Joining, by a class's code and a name or by a personal code.
import { byId, setText } from "./dom.js";
import { bearer, knownSeats, takeSeat } from "./seat.js";
import { ask } from "./server.js";
import { randomKey, storage } from "./storage.js";

const PERSONAL_CODE_LENGTH = 10;
const typedCode = () => byId("code").value.replace(/[^a-z0-9]/gi, "");

function showNameField() {
  const personal = typedCode().length === PERSONAL_CODE_LENGTH;
  byId("name-field").hidden = byId("name").disabled = personal;
}

const statusOf = (token) => ask("/api/me?lab=", { headers: bearer(token) });

function sitDown(token, status, pass) {
  takeSeat(token, status, pass);
  if (storage.isFailing) throw new Error("This browser will not keep your rolls. Let this site store data, and try again.");
  storage.remove("attempt");
  location.replace(`/record#${status.seat}`);
}

const showFailure = (error) => setText(byId("join-error"), error.message);

async function join() {
  // A personal code works once, but the device that used it may scan it again.
  const pass = byId("name").disabled ? typedCode().toUpperCase() : undefined;
  const used = pass && knownSeats().find((each) => each.pass === pass);
  if (used) return sitDown(used.token, await statusOf(used.token), pass);
  // Kept until the join is known to have worked, so that a lost answer does not leave the name taken.
  const attempt = storage.get("attempt") ?? randomKey(20);
  storage.set("attempt", attempt);
  const held = knownSeats().map(({ token }) => token).join(" ");
  const body = { code: typedCode(), name: byId("name").value, attempt, held, device: byId("own").checked ? "own" : "shared" };
  const { token } = await ask("/api/join", { body });
  sitDown(token, await statusOf(token), pass);
}

// Only a student who said that this is their own phone is offered a way in without their name.
async function offerOwnSeat(code) {
  if (storage.get("current") === "nobody") return;
  const { token, is_in_class: isInClass } = await ask("/api/resume", { body: { code } });
  const status = await statusOf(token);
  if (isInClass) return sitDown(token, status);
  setText(byId("carry-on"), `Carry on as ${[status.student ?? status.name, status.class].filter(Boolean).join(", ")}`);
  byId("carry-on").onclick = () => statusOf(token).then((latest) => sitDown(token, latest)).catch(showFailure);
  byId("known").hidden = false;
}

function followLink() {
  const code = location.hash.slice(1);
  if (code) byId("code").value = code;
  showNameField();
  if (code && byId("name").disabled) return join().catch(showFailure);
  if (code) byId("name").focus();
  offerOwnSeat(code).catch(() => {}); // most devices have none
}

byId("code").addEventListener("input", showNameField);
byId("join").addEventListener("submit", (event) => {
  event.preventDefault();
  join().catch(showFailure);
});
addEventListener("hashchange", followLink);
followLink();
