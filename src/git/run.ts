import { execFile } from "node:child_process";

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

export function gitBytes(dir: string, args: string[], { input, env }: GitOptions = {}): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // A repository's own config could name a file-system monitor, which is a program.
    const child = execFile(
      "git",
      ["-C", dir, "-c", "core.fsmonitor=false", ...args],
      { encoding: "buffer", maxBuffer: Number.POSITIVE_INFINITY, env: env && { ...process.env, ...env } },
      (error, stdout, stderr) => {
        if (!error) resolve(stdout);
        else if (error.code === "ENOENT") reject(new Error("git is not on the PATH. Install it and try again."));
        else
          reject(new GitError(`git ${args[0]} failed: ${stderr.toString().trim().split("\n")[0]}`, stderr.toString()));
      },
    );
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
