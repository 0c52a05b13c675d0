import { type ChildProcess, execFile, execFileSync } from "node:child_process";
import { tethered } from "../tether.js";

export class GitError extends Error {
  constructor(
    message: string,
    /** All that git said. The message has only the first line. */
    readonly stderr = "",
  ) {
    super(message);
  }
}

export type Setting = [key: string, value: string];

/** The machine's own config can name hooks for every repository. */
export const NO_HOOKS: Setting = ["core.hooksPath", "/dev/null"];

/** Config for one command, as variables. */
export function configured(settings: Setting[]): Record<string, string> {
  return Object.fromEntries([
    ["GIT_CONFIG_COUNT", String(settings.length)],
    ...settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ]),
  ]);
}

export interface GitOptions {
  input?: string | Buffer;
  /** Added to the environment that git inherits. */
  env?: Record<string, string>;
}

/** These wait on a remote. Any other ends by itself, soon after its output has no reader. */
const MAY_HANG = new Set(["fetch", "push", "ls-remote"]);

/** A repository's own config could name a file-system monitor, which is a program. */
const inRepository = (dir: string, args: string[]): string[] => ["-C", dir, "-c", "core.fsmonitor=false", ...args];

/** For a caller that cannot wait, and a command that needs no remote. */
export function gitBytesNow(dir: string, args: string[], input: string): Buffer {
  return execFileSync("git", inRepository(dir, args), { input, maxBuffer: Number.POSITIVE_INFINITY, stdio: "pipe" });
}

export function gitBytes(dir: string, args: string[], { input, env }: GitOptions = {}): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const start = (variables = {}): ChildProcess =>
      execFile(
        "git",
        inRepository(dir, args),
        { encoding: "buffer", maxBuffer: Number.POSITIVE_INFINITY, env: { ...process.env, ...env, ...variables } },
        (error, stdout, stderr) => {
          const said = stderr.toString();
          if (!error) resolve(stdout);
          else if (error.code === "ENOENT") reject(new Error("git is not on the PATH. Install it and try again."));
          else reject(new GitError(`git ${args[0]} failed: ${said.trim().split("\n")[0]}`, said));
        },
      );
    const child = args.some((word) => MAY_HANG.has(word)) ? tethered(start) : start();
    // When git exits before it has read its input, the callback above reports why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

export async function git(dir: string, args: string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(dir, args, options)).toString().replace(/\n$/, "");
}

/** For questions that git answers with a failing exit code. */
export async function gitOrNull(dir: string, args: string[]): Promise<string | null> {
  try {
    return await git(dir, args);
  } catch (error) {
    if (error instanceof GitError) return null;
    throw error;
  }
}
