// Talking to the server. Every failure is a ServerError, whose status is 0 if there was no answer.
import { pause } from "./dom.js";

const PATIENCE = 20_000;
const NO_ANSWER = "The server did not answer. Check the connection, and try again.";

export class ServerError extends Error {
  constructor(message, status = 0, key = null, kind = null) {
    super(message);
    Object.assign(this, { status, key, kind });
  }
}

async function send(address, { headers = {}, body, signal }) {
  const isPlain = body && !(body instanceof FormData);
  const response = await fetch(address, {
    method: body ? "POST" : "GET",
    headers: isPlain ? { ...headers, "Content-Type": "application/json" } : headers,
    body: isPlain ? JSON.stringify(body) : body,
    signal,
  });
  if (response.ok) return response;
  const { error, key, kind } = await response.json().catch(() => ({}));
  const otherwise = response.status === 413 ? "That is too much to send at once." : NO_ANSWER;
  throw new ServerError(error ?? otherwise, response.status, key, kind);
}

const asServerError = (error) => (error instanceof ServerError ? error : new ServerError(NO_ANSWER));

// A connection that dies in silence would otherwise hold up a phone's queue for minutes.
export async function ask(address, options = {}) {
  const giveUp = new AbortController();
  const timer = options.patient ? null : setTimeout(() => giveUp.abort(), PATIENCE);
  try {
    const response = await send(address, { ...options, signal: giveUp.signal });
    return await (options.asText ? response.text() : response.json());
  } catch (error) {
    throw asServerError(error);
  } finally {
    clearTimeout(timer);
  }
}

// Long work answers with a line of JSON for each step, and its outcome last.
export async function runJob(address, options, onProgress) {
  for (;;) {
    try {
      return await readJob(await send(address, options), onProgress);
    } catch (error) {
      if (error.status !== 429) throw asServerError(error);
      onProgress("Waiting for a turn");
      await pause(1000 + 2000 * Math.random());
    }
  }
}

async function readJob(response, onProgress) {
  const reader = response.body.getReader();
  const decoder = new TextDecoder();
  let unfinished = "";
  for (;;) {
    const { value, done } = await reader.read();
    if (done) throw new ServerError(NO_ANSWER);
    const lines = decoder.decode(value, { stream: true }).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    for (const said of lines.map((line) => JSON.parse(line))) {
      if (said.error) throw new ServerError(said.error);
      if (!("progress" in said)) return said;
      if (said.progress) onProgress(said.progress);
    }
  }
}
