import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { cacheRootOf, type ExampleFlags, sandboxSettingsOf } from "../api/options.js";
import { modelSettingsForPosting } from "../models/settings.js";
import { parseSpec } from "../models/spec.js";
import { type ServerOptions, startServer } from "../server/index.js";
import { type CommonOptions, say } from "./output.js";

interface ServeFlags extends Pick<CommonOptions, "cacheDir" | "model" | "prose">, ExampleFlags {
  role: ServerOptions["role"];
  queueDir?: string;
}

export async function runServe(flags: ServeFlags): Promise<void> {
  const model = flags.model || undefined;
  // A bad setting stops the server now, and not each job later. Without Ollama, jobs still post the facts.
  if (model) parseSpec(model);
  const { ollamaFault } = modelSettingsForPosting(process.env, cacheRootOf(flags));
  if (ollamaFault) say(`codegloss: ${ollamaFault}`);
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
