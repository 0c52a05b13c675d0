// The process that runs one job. It writes to a forge only with its worker's leave, and never outlives that worker.
import { once } from "node:events";
import type { FromChild, ToChild } from "./messages.js";

function send(message: FromChild): Promise<void> {
  return new Promise((resolve) => process.send?.(message, undefined, {}, (error) => (error ? leave() : resolve())));
}

function leave(): void {
  process.kill(-process.pid, "SIGTERM");
}

async function mayLinger(): Promise<boolean> {
  const answer = once(process, "message");
  await send({ type: "linger" });
  const [{ type }] = (await answer) as [ToChild];
  return type === "granted";
}

/** The worker's answer to a write that it will not allow is a kill. */
async function beforeWrite(): Promise<void> {
  const granted = once(process, "message");
  await send({ type: "write" });
  await granted;
}

process.on("disconnect", leave);
process.once("message", async (message: ToChild) => {
  if (message.type !== "start") return;
  const { perform } = await import("./perform.js");
  const ending = await perform(message.assignment, {
    beforeWrite,
    mayLinger,
    note: (text) => void send({ type: "note", text }),
    onMirror: (path) => send({ type: "mirror", path }),
  });
  await send({ type: "end", ending });
  process.exit(0);
});
