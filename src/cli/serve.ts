import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { cacheRootOf, type ExampleFlags, modelSettingsOf, sandboxSettingsOf } from "../api/options.js";
import { parseSpec } from "../models/spec.js";
import { type ServerOptions, startServer } from "../server/index.js";
import type { CommonOptions } from "./output.js";

interface ServeFlags extends Pick<CommonOptions, "cacheDir" | "model" | "prose">, ExampleFlags {
  role: ServerOptions["role"];
  queueDir?: string;
}

export async function runServe(flags: ServeFlags): Promise<void> {
  const model = flags.model || undefined;
  // A bad setting stops the server now, and not each job later.
  if (model) parseSpec(model);
  modelSettingsOf(flags);
  const { env, ...examples } = sandboxSettingsOf(flags);
  // People empty ~/.cache.
  const home = flags.cacheDir || envPaths("codegloss", { suffix: "" }).data;
  const server = await startServer({
    role: flags.role,
    queueDir: resolve(flags.queueDir || join(home, "queue")),
    review: { model, prose: flags.prose, cacheRoot: cacheRootOf(flags), examples },
    env,
  });

  await new Promise((stop) => process.once("SIGTERM", stop).once("SIGINT", stop));
  await server.stop();
}
