import { type ChildProcess, spawn } from "node:child_process";
import { mkdir, mkdtemp, rm, symlink } from "node:fs/promises";
import { dirname, isAbsolute, join } from "node:path";
import { onExit } from "signal-exit";
import { tether } from "../tether.js";
import type { Interpreter } from "./interpreter.js";
import type { Allowance } from "./limits.js";

export interface Launch {
  interpreter: Interpreter;
  tree: string;
  harness: string;
  /** The interpreter's arguments, given where it will find the harness. */
  command(harness: string): string[];
  /** With PATH, HOME and TMPDIR, the whole of its environment. */
  variables: Record<string, string>;
  /** With it, the tree is writable and is the working folder. */
  analysis?: AnalysisLaunch;
}

export interface AnalysisLaunch {
  /** A writable folder that outlasts the process. */
  scratch: string;
  /** Folders of the host, and where each is seen: a path in the tree, or an absolute one. */
  data: { folder: string; place: string }[];
  /** They come before all others. */
  variables(places: Running["places"]): Record<string, string>;
  /** Open files, for standard output and standard error. */
  output: [number, number];
  limits: Allowance;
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

export function environmentOf(
  { interpreter, variables, analysis }: Launch,
  places: Running["places"],
): Record<string, string> {
  const PATH = `${dirname(interpreter.program)}:/usr/bin:/bin`;
  return { ...variables, PATH, HOME: places.scratch, TMPDIR: places.scratch, ...analysis?.variables(places) };
}

/** Keeps the cleared environment, the copied tree and the limits on time and output. It confines nothing. */
export const unconfined: Launcher = async (launch) => {
  const { interpreter, tree, harness, command, analysis } = launch;
  const scratch = analysis?.scratch ?? (await mkdtemp(join(dirname(tree), "scratch-")));
  for (const { folder, place } of analysis?.data.filter(({ place }) => !isAbsolute(place)) ?? []) {
    await rm(join(tree, place), { recursive: true, force: true });
    await mkdir(dirname(join(tree, place)), { recursive: true });
    await symlink(folder, join(tree, place));
  }
  const env = environmentOf(launch, { tree, harness, scratch });
  const child = spawn(interpreter.program, command(harness), {
    cwd: analysis ? tree : scratch,
    env,
    detached: true,
    stdio: analysis ? ["ignore", ...analysis.output] : "pipe",
  });
  const { cut } = tether(child, { variable: `HOME=${env.HOME}`, leadsGroup: true });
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
