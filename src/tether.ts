import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Socket } from "node:net";

/**
 * It waits on a pipe that only this process holds open. Where there is a /proc, the variable also finds descendants
 * that have left the process group.
 */
const WATCHDOG = `
read -r word
[ "$word" = free ] && exit
kill -s KILL -- "$1"
for pass in 1 2; do kill -s KILL -- $(grep -lszFx -- "$2" /proc/[0-9]*/environ | cut -d/ -f3); done`;

export interface Tether {
  /** Kills what is left now. */
  cut(): void;
  /** Leaves it all alone. */
  free(): void;
}

/**
 * Kills a child and all that it started when this process ends, even by SIGKILL, which runs no handler.
 * `variable` is a `NAME=value` that only the child and its descendants have.
 */
export function tether(
  { pid }: ChildProcess,
  { variable, leadsGroup }: { variable: string; leadsGroup: boolean },
): Tether {
  if (!pid || process.platform === "win32") return { cut() {}, free() {} };
  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "codegloss-watchdog", String(leadsGroup ? -pid : pid), variable], {
    cwd: "/",
    env: { PATH: "/usr/bin:/bin" },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watchdog.on("error", () => {}).unref();
  (watchdog.stdin as Socket).on("error", () => {}).unref();
  const end = (word: string): void => void (watchdog.stdin.writableEnded || watchdog.stdin.end(word));
  return { cut: () => end(""), free: () => end("free\n") };
}

/** For a program that may run long: `start` is given a variable to add to its environment. */
export function tethered<Child extends ChildProcess>(
  start: (variables: Record<string, string>) => Child,
  leadsGroup = false,
): Child {
  const id = randomUUID();
  const child = start({ CODEGLOSS_CHILD: id });
  child.once("exit", tether(child, { variable: `CODEGLOSS_CHILD=${id}`, leadsGroup }).free);
  return child;
}
