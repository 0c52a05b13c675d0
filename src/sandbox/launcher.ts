import { type ChildProcess, spawn } from "node:child_process";
import { mkdtemp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { onExit } from "signal-exit";
import { tether } from "../tether.js";
import type { Interpreter } from "./interpreter.js";

export interface Launch {
  interpreter: Interpreter;
  tree: string;
  harness: string;
  /** The interpreter's arguments, given where it will find the harness. */
  command(harness: string): string[];
  /** With PATH, HOME and TMPDIR, the whole of its environment. */
  variables: Record<string, string>;
}

export interface Running {
  child: ChildProcess;
  /** As the process sees them. */
  places: { tree: string; harness: string; scratch: string };
  /** Ends it and all that it started. */
  kill(): void;
  /** The limit that it was killed for. */
  passed?: "memory" | "processes";
}

export type Launcher = (launch: Launch) => Promise<Running>;

/** Keeps the cleared environment, the copied tree and the limits on time and output. It confines nothing. */
export const unconfined: Launcher = async ({ interpreter, tree, harness, command, variables }) => {
  const scratch = await mkdtemp(join(dirname(tree), "scratch-"));
  const env = { ...variables, PATH: `${dirname(interpreter.program)}:/usr/bin:/bin`, HOME: scratch, TMPDIR: scratch };
  const child = spawn(interpreter.program, command(harness), { cwd: scratch, env, detached: true });
  const { cut } = tether(child, { variable: `HOME=${scratch}`, leadsGroup: true });
  const kill = (): void => {
    cut();
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // They have all ended.
    }
  };
  // It has a process group of its own, which Ctrl-C does not reach, and must end before its folder is removed.
  child.once("close", onExit(kill));
  return { child, places: { tree, harness, scratch }, kill };
};
