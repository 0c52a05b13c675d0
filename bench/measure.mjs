import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";

/** Runs a program to its end. Its peak memory is Linux's own record, read every 20 ms, without its children's. */
export async function measure(command, args, options = {}) {
  const start = performance.now();
  const child = spawn(command, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  let megabytes = 0;
  const watch = setInterval(() => {
    const status = readFileSync(`/proc/${child.pid}/status`, "utf8");
    megabytes = Number(status.match(/VmHWM:\s*(\d+)/)?.[1]) / 1000 || megabytes;
  }, 20);
  child.on("exit", () => clearInterval(watch));
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { seconds: (performance.now() - start) / 1000, megabytes, status, stdout, stderr };
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
