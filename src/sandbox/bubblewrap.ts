import { execFile, spawn } from "node:child_process";
import { lstatSync, readlinkSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { onPath } from "./interpreter.js";
import type { Launcher, Running } from "./launcher.js";
import { CannotRun, SANDBOX_LIMITS } from "./limits.js";
import type { SandboxSettings } from "./settings.js";

/** Not all of `/usr`: images keep applications and their keys in `/usr/src`. */
const SYSTEM = [
  ...["bin", "lib", "lib64", "libexec", "share"].map((folder) => `/usr/${folder}`),
  ...["bin", "lib", "lib64"].map((folder) => `/usr/local/${folder}`),
  "/etc/alternatives",
  "/etc/ld.so.cache",
];
const INSIDE = { tree: "/project", harness: "/harness", scratch: "/tmp" };
const WATCH_MS = 100;
/** A backstop for threads, and for what starts between two looks. The kernel does not hold root to it. */
const MOST_TASKS = 2048;
const PAGE_BYTES = 4096;

function walls(files: string[]): string[] {
  const size = String(SANDBOX_LIMITS.diskBytes);
  const roots = ["/bin", "/lib", "/lib64"].flatMap((path) =>
    lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
      ? ["--symlink", readlinkSync(path), path]
      : ["--ro-bind-try", path, path],
  );
  return [
    ...["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--clearenv"],
    ...["--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev", "--size", size, "--tmpfs", "/dev/shm"],
    ...["--remount-ro", "/dev", "--size", size, "--tmpfs", "/tmp"],
    ...roots,
    ...[...SYSTEM, ...files].flatMap((path) => ["--ro-bind-try", path, path]),
  ];
}

function limited(command: string[]): string[] {
  const limits = [`--as=${SANDBOX_LIMITS.memoryBytes}`, `--nproc=${MOST_TASKS}`, "--core=0"];
  return ["--remount-ro", "/", "--", "prlimit", ...limits, "--", ...command];
}

/** Starts an empty sandbox, to learn whether this machine allows one. */
export async function bubblewrap(env: SandboxSettings["env"]): Promise<Launcher> {
  const bwrap = await onPath(["bwrap"], env);
  const instead = "On a machine that may run this code unconfined, pass --unsandboxed.";
  if (!bwrap) throw new CannotRun(`The sandbox needs Linux and bubblewrap: apt install bubblewrap. ${instead}`);
  try {
    await promisify(execFile)(bwrap, [...walls([]), "--setenv", "PATH", "/usr/bin:/bin", ...limited(["true"])], {
      env: {},
    });
  } catch (error) {
    const cause = String((error as { stderr?: string }).stderr)
      .trim()
      .split("\n")[0];
    const remedy = /Unknown option/.test(cause ?? "")
      ? "Install bubblewrap 0.7 or newer."
      : /prlimit/.test(cause ?? "")
        ? "Install util-linux."
        : "Allow user namespaces, as docs/examples.md describes.";
    throw new CannotRun(`The sandbox does not start (${cause}). ${remedy} ${instead}`);
  }

  return async ({ interpreter, tree, harness, command, variables }) => {
    // Under /tmp the harness would find the folders that lead to an interpreter, and clear them away.
    const scratch = `${INSIDE.scratch}/example`;
    const all = { ...variables, PATH: `${dirname(interpreter.program)}:/usr/bin:/bin`, HOME: scratch, TMPDIR: scratch };
    const child = spawn(
      bwrap,
      [
        ...walls(interpreter.files),
        ...["--ro-bind", tree, INSIDE.tree, "--ro-bind", harness, INSIDE.harness, "--dir", scratch, "--chdir", scratch],
        ...Object.entries(all).flatMap(([name, value]) => ["--setenv", name, value]),
        ...["--info-fd", "3"],
        ...limited([interpreter.program, ...command(INSIDE.harness)]),
      ],
      { env: {}, stdio: ["pipe", "pipe", "pipe", "pipe"] },
    );
    const running: Running = { child, places: { ...INSIDE, scratch }, kill: () => child.kill("SIGKILL") };
    child.stdio[3]?.once("data", (info) => watch(running, String(info).match(/"child-pid": *(\d+)/)?.[1]));
    return running;
  };
}

/** The kernel's limits are for each process, so the sandbox's totals are counted from outside. */
function watch(running: Running, init: string | undefined): void {
  const proc = `/proc/${init}/root/proc`;
  const look = async (): Promise<void> => {
    // Until the sandbox has its own root, this path leads to the host's processes.
    if (!(await readFile(`${proc}/1/cmdline`, "utf8")).includes(INSIDE.harness)) return;
    const pids = (await readdir(proc)).filter((name) => /^\d+$/.test(name));
    if (pids.length > SANDBOX_LIMITS.processes) running.passed = "processes";
    else {
      const sizes = await Promise.all(pids.map((pid) => readFile(`${proc}/${pid}/statm`, "utf8").catch(() => "0 0")));
      const pages = sizes.reduce((sum, statm) => sum + Number(statm.split(" ")[1]), 0);
      if (pages * PAGE_BYTES > SANDBOX_LIMITS.memoryBytes) running.passed = "memory";
    }
    if (running.passed) running.kill();
  };
  const timer = setInterval(() => void look().catch(() => {}), WATCH_MS).unref();
  running.child.once("exit", () => clearInterval(timer));
}
