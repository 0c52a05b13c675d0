import { fork } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { packagePath } from "../../package-files.js";
import { tethered } from "../../tether.js";
import type { Ending, Try } from "../queue/worker.js";
import type { Assignment, FromChild, ToChild } from "./messages.js";

export interface ChildOptions extends Pick<Try, "log" | "signal" | "mayWrite" | "mayLinger"> {
  env: NodeJS.ProcessEnv;
  timeoutSeconds: number;
  onMirror(path: string): void;
}

/** Git needs a moment to remove its locks. Inference hears no signal but SIGKILL. */
const LAST_WORDS_MS = 1_000;

/** Runs one job in a process group of its own, and resolves when all of that group is gone. */
export async function runInChild(assignment: Assignment, options: ChildOptions): Promise<Ending> {
  const { env, log, signal, timeoutSeconds } = options;
  if (signal.aborted) return { kind: "killed" };
  const child = tethered(
    (variables) =>
      fork(packagePath("dist/src/server/child/main.js"), {
        env: { ...env, ...variables },
        execArgv: [],
        detached: true,
        stdio: ["ignore", "ignore", "pipe", "ipc"],
      }),
    true,
  );
  const send = (message: ToChild): void => void child.send(message, () => {});
  const kill = (how: NodeJS.Signals): void => {
    try {
      if (child.pid) process.kill(-child.pid, how);
    } catch {
      // The group has ended.
    }
  };
  let ending: Ending | undefined;
  let force: NodeJS.Timeout | undefined;
  const stop = (why: Ending): void => {
    ending ??= why;
    force ??= setTimeout(kill, LAST_WORDS_MS, "SIGKILL");
    kill("SIGTERM");
  };
  const abort = (): void => stop({ kind: "killed" });
  signal.addEventListener("abort", abort);
  const cause = `The job passed ${timeoutSeconds} s (CODEGLOSS_JOB_TIMEOUT). The next try starts from its answers.`;
  const timeout = setTimeout(stop, timeoutSeconds * 1000, { kind: "failure", cause });

  if (child.stderr) createInterface(child.stderr).on("line", (line) => log.warn(line));
  child.on("message", async (message: FromChild) => {
    if (message.type === "note") log.info(message.text);
    else if (message.type === "mirror") options.onMirror(message.path);
    else if (message.type === "end") ending ??= message.ending;
    else if (message.type === "linger") send({ type: options.mayLinger() ? "granted" : "refused" });
    else if ((await options.mayWrite()) && !ending) send({ type: "granted" });
    else abort();
  });
  child.on("exit", () => kill("SIGKILL"));
  send({ type: "start", assignment });
  try {
    const [code, by] = await once(child, "close");
    return ending ?? { kind: "failure", cause: `The job's process ended with ${by ?? `status ${code}`}.` };
  } finally {
    clearTimeout(timeout);
    clearTimeout(force);
    signal.removeEventListener("abort", abort);
  }
}
