import { execFile, spawn } from "node:child_process";
import { lstatSync, readlinkSync } from "node:fs";
import { readdir, readFile, statfs } from "node:fs/promises";
import { posix } from "node:path";
import { promisify } from "node:util";
import { onPath } from "./interpreter.js";
import { environmentOf, type Launch, type Launcher, type Running } from "./launcher.js";
import { type Allowance, CannotRun, SANDBOX_LIMITS } from "./limits.js";
import type { SandboxSettings } from "./settings.js";

/** Not all of `/usr`: images keep applications and their keys in `/usr/src`. */
const SYSTEM = [
  ...["bin", "lib", "lib64", "libexec", "share"].map((folder) => `/usr/${folder}`),
  ...["bin", "lib", "lib64"].map((folder) => `/usr/local/${folder}`),
  "/etc/alternatives",
  "/etc/ld.so.cache",
  "/etc/fonts",
  "/var/cache/fontconfig",
];
const INSIDE = { tree: "/project", harness: "/harness", scratch: "/tmp" };
/** Where an analysis leaves what is read afterwards. */
const KEPT = "/codegloss";
const WATCH_MS = 100;
/** A backstop for threads, and for what starts between two looks. The kernel does not hold root to it. */
const MOST_TASKS = 2048;
const PAGE_BYTES = 4096;

/** Before version 0.7, bubblewrap cannot give a size to the folders that it keeps in memory. */
function walls(files: string[], hasSizes: boolean): string[] {
  const size = hasSizes ? ["--size", String(SANDBOX_LIMITS.diskBytes)] : [];
  const roots = ["/bin", "/lib", "/lib64"].flatMap((path) =>
    lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
      ? ["--symlink", readlinkSync(path), path]
      : ["--ro-bind-try", path, path],
  );
  return [
    ...["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--clearenv"],
    ...["--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev", ...size, "--tmpfs", "/dev/shm"],
    ...["--remount-ro", "/dev", ...size, "--tmpfs", "/tmp"],
    ...roots,
    ...[...SYSTEM, ...files].flatMap((path) => ["--ro-bind-try", path, path]),
  ];
}

function limited(command: string[], analysis?: Allowance): string[] {
  // The libraries of a whole analysis reserve far more addresses than they use, so only its memory is counted.
  const sizes = analysis
    ? [`--fsize=${analysis.diskBytes}`]
    : [`--as=${SANDBOX_LIMITS.memoryBytes}`, `--fsize=${SANDBOX_LIMITS.diskBytes * 2}`];
  const limits = [...sizes, `--nproc=${MOST_TASKS}`, "--core=0"];
  return ["--remount-ro", "/", "--", "prlimit", ...limits, "--", ...command];
}

function mounts({ tree, harness, analysis }: Launch, scratch: string): string[] {
  if (!analysis)
    return ["--ro-bind", tree, INSIDE.tree, "--ro-bind", harness, INSIDE.harness, "--dir", scratch, "--chdir", scratch];
  return [
    ...["--bind", tree, INSIDE.tree, "--ro-bind", harness, INSIDE.harness, "--bind", analysis.scratch, scratch],
    ...analysis.data.flatMap(({ folder, place }) => ["--ro-bind", folder, posix.resolve(INSIDE.tree, place)]),
    ...["--chdir", INSIDE.tree],
  ];
}

/** Starts an empty sandbox, to learn whether this machine allows one. */
export async function bubblewrap(env: SandboxSettings["env"]): Promise<Launcher> {
  const bwrap = await onPath(["bwrap"], env);
  const instead = "On a machine that may run this code unconfined, pass --unsandboxed.";
  if (!bwrap) throw new CannotRun(`The sandbox needs Linux and bubblewrap: apt install bubblewrap. ${instead}`);
  let hasSizes = true;
  const start = (): Promise<unknown> =>
    promisify(execFile)(bwrap, [...walls([], hasSizes), "--setenv", "PATH", "/usr/bin:/bin", ...limited(["true"])], {
      env: {},
    });
  try {
    await start().catch((error: { stderr?: string }) => {
      if (!error.stderr?.includes("Unknown option --size")) throw error;
      hasSizes = false;
      return start();
    });
  } catch (error) {
    const cause = String((error as { stderr?: string }).stderr)
      .trim()
      .split("\n")[0];
    const remedy = /Unknown option/.test(cause ?? "")
      ? "Install bubblewrap 0.5 or newer."
      : /prlimit/.test(cause ?? "")
        ? "Install util-linux."
        : "Allow user namespaces, as docs/examples.md describes.";
    throw new CannotRun(`The sandbox does not start (${cause}). ${remedy} ${instead}`);
  }

  return async (launch) => {
    const { interpreter, command, analysis } = launch;
    // Under /tmp the harness would find the folders that lead to an interpreter, and clear them away.
    const places = { ...INSIDE, scratch: analysis ? KEPT : `${INSIDE.scratch}/example` };
    const child = spawn(
      bwrap,
      [
        ...walls(interpreter.files, hasSizes),
        ...mounts(launch, places.scratch),
        ...Object.entries(environmentOf(launch, places)).flatMap(([name, value]) => ["--setenv", name, value]),
        ...["--info-fd", "3"],
        ...limited([interpreter.program, ...command(INSIDE.harness)], analysis?.limits),
      ],
      { env: {}, stdio: analysis ? ["ignore", ...analysis.output, "pipe"] : ["pipe", "pipe", "pipe", "pipe"] },
    );
    const running: Running = { child, places, kill: () => child.kill("SIGKILL") };
    const { memoryBytes } = analysis?.limits ?? SANDBOX_LIMITS;
    child.stdio[3]?.once("data", (info) =>
      watch(running, String(info).match(/"child-pid": *(\d+)/)?.[1], { memoryBytes, hasSizes }),
    );
    return running;
  };
}

/** The kernel's limits are for each process, so the sandbox's totals are counted from outside. */
function watch(running: Running, init: string | undefined, limits: { memoryBytes: number; hasSizes: boolean }): void {
  const proc = `/proc/${init}/root/proc`;
  const look = async (): Promise<void> => {
    // Until the sandbox has its own root, this path leads to the host's processes.
    if (!(await readFile(`${proc}/1/cmdline`, "utf8")).includes(INSIDE.harness)) return;
    const pids = (await readdir(proc)).filter((name) => /^\d+$/.test(name));
    if (pids.length > SANDBOX_LIMITS.processes) running.passed = "processes";
    else {
      const sizes = await Promise.all(pids.map((pid) => readFile(`${proc}/${pid}/statm`, "utf8").catch(() => "0 0")));
      const pages = sizes.reduce((sum, statm) => sum + Number(statm.split(" ")[1]), 0);
      if (pages * PAGE_BYTES > limits.memoryBytes) running.passed = "memory";
    }
    for (const folder of limits.hasSizes ? [] : [INSIDE.scratch, "/dev/shm"]) {
      const { blocks, bfree, bsize } = await statfs(`/proc/${init}/root${folder}`);
      if ((blocks - bfree) * bsize > SANDBOX_LIMITS.diskBytes) running.passed = "memory";
    }
    if (running.passed) running.kill();
  };
  const timer = setInterval(() => void look().catch(() => {}), WATCH_MS).unref();
  running.child.once("exit", () => clearInterval(timer));
}
