import { randomBytes } from "node:crypto";
import { existsSync, lstatSync, readdirSync, readlinkSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { onExit } from "signal-exit";
import { digest } from "../text.js";

/** A free name for a file or folder that must not outlive this run. */
export interface Transient {
  path: string;
  remove(): void;
}

const PROCESS_IDS = "/proc/self/ns/pid";
/** Containers may share a folder and a host name, and still number their processes apart. */
const MACHINE = digest(hostname() + (existsSync(PROCESS_IDS) ? readlinkSync(PROCESS_IDS) : "")).slice(0, 8);
const NAME = /^\.codegloss-([\da-f]{8})-(\d+)-[\da-f]{8}$/;
/** Whether another machine's run is over can only be told from its age. */
const LONGEST_RUN_MS = 24 * 3600 * 1000;

const swept = new Set<string>();

/** It is removed when the process ends or is interrupted. After a kill, the next run to use `folder` removes it. */
export function transientIn(folder: string): Transient {
  const path = freePathIn(folder);
  const forget = onExit(() => discard(path));
  return {
    path,
    remove() {
      discard(path);
      forget();
    },
  };
}

/** Replaces a file in one step, though a power cut may damage it. No handler of a signal can run in between. */
export function replaceNow(path: string, content: string): void {
  const partial = freePathIn(dirname(path));
  try {
    writeFileSync(partial, content, { flag: "wx" });
    renameSync(partial, path);
  } catch (error) {
    discard(partial);
    throw error;
  }
}

function freePathIn(folder: string): string {
  if (!swept.has(folder)) sweep(folder);
  swept.add(folder);
  return join(folder, `.codegloss-${MACHINE}-${process.pid}-${randomBytes(4).toString("hex")}`);
}

function discard(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 2 });
  } catch {
    // A later run tries again.
  }
}

function sweep(folder: string): void {
  try {
    for (const name of readdirSync(folder)) if (isAbandoned(folder, name)) discard(join(folder, name));
  } catch {
    // A folder that cannot be listed may still be written.
  }
}

function isAbandoned(folder: string, name: string): boolean {
  const [, machine, pid] = NAME.exec(name) ?? [];
  const stats = machine ? lstatSync(join(folder, name), { throwIfNoEntry: false }) : undefined;
  if (!stats || stats.uid !== (process.getuid?.() ?? stats.uid)) return false;
  return machine === MACHINE ? !isRunning(Number(pid)) : Date.now() - stats.mtimeMs > LONGEST_RUN_MS;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Whether a run that is still going has something in the folder. */
export function holdsTransients(folder: string): boolean {
  return existsSync(folder) && readdirSync(folder).some((name) => NAME.test(name) && !isAbandoned(folder, name));
}
