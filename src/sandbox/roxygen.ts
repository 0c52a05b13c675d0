import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { z } from "zod";
import { r } from "../languages/r/index.js";
import { packagePath } from "../package-files.js";
import { code, shorten } from "../text.js";
import type { Interpreter } from "./interpreter.js";
import type { Launcher } from "./launcher.js";
import { CannotRun } from "./limits.js";

const MOST_SECONDS = 300;
const MOST_OUTPUT = 64_000_000;

/** The package's code shares a process with the harness, so a reply is as untrusted as that code. */
const replySchema = z.object({
  installed: z.string().regex(/^[\d.]{0,30}$/),
  error: z.string().optional(),
  pages: z.array(z.object({ name: z.string(), hex: z.string() })).default([]),
  said: z.array(z.string()).default([]),
});

export interface RoxygenJob {
  launcher: Launcher;
  interpreter: Interpreter;
  tree: string;
  /** Its folder in the tree. */
  package: string;
  /** With any other roxygen2, none of the package's code runs. */
  version: string;
}

export interface Manual {
  /** By their names in `man/`. */
  pages: Map<string, Buffer>;
  /** The messages and warnings of roxygen2. */
  said: string[];
}

export async function runRoxygen(job: RoxygenJob): Promise<Manual> {
  const { installed, error, pages, said } = await replyTo(job);
  if (installed !== job.version) {
    const found = installed ? `${installed} is installed` : "none is installed";
    throw new CannotRun(`DESCRIPTION names roxygen2 ${job.version}, and ${found}.`);
  }
  if (error) throw new CannotRun(`roxygen2 failed: ${code(shorten(error.replace(/\s+/g, " "), 300))}`);
  return { pages: new Map(pages.map(({ name, hex }) => [name, Buffer.from(hex, "hex")])), said };
}

async function replyTo({ launcher, interpreter, tree, ...job }: RoxygenJob): Promise<z.infer<typeof replySchema>> {
  const running = await launcher({
    interpreter,
    tree,
    harness: packagePath("harness", "r"),
    command: (harness) => ["--vanilla", `${harness}/man.R`],
    variables: { ...interpreter.variables, LANG: "C.UTF-8", USER: "example", TZ: "UTC", OPENBLAS_NUM_THREADS: "1" },
  });
  const { child } = running;
  const prefix = randomUUID();
  let output = "";
  let limit: string | undefined;
  const stop = (passed: string): void => {
    limit ??= passed;
    running.kill();
  };
  const timer = setTimeout(stop, MOST_SECONDS * 1000, "time");
  child.stderr?.resume();
  child.stdout?.setEncoding("utf8").on("data", (data: string) => {
    if (output.length > MOST_OUTPUT) stop("output");
    else output += data;
  });
  child.stdin?.on("error", () => {}).end(`${r.examples.runtime.encode({ ...job, ...running.places, prefix })}\n`);
  await once(child, "close").finally(() => clearTimeout(timer));

  limit ??= running.passed;
  if (limit) throw new CannotRun(`roxygen2 was stopped at the sandbox's limit on ${limit}.`);
  try {
    return replySchema.parse(JSON.parse(output.split(`\n${prefix}`)[1]?.split("\n")[0] ?? ""));
  } catch {
    throw new CannotRun("R stopped before roxygen2 had finished.");
  }
}
