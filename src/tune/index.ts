import { basename, isAbsolute, join } from "node:path";
import { buildDigest } from "../cache/build.js";
import type { Cache } from "../cache/store.js";
import type { Config } from "../config/schema.js";
import { messageOf, UsageError } from "../errors.js";
import type { Snapshot } from "../git/snapshot.js";
import { openOllama } from "../models/ollama/engine.js";
import { connectOllama, type OllamaServer } from "../models/ollama/server.js";
import type { ModelSettings } from "../models/settings.js";
import type { Progress } from "../progress.js";
import { launcherFor } from "../sandbox/index.js";
import type { SandboxSettings } from "../sandbox/settings.js";
import { classifierFor } from "../sources/classify.js";
import { count } from "../text.js";
import { type Code, readCode } from "./code.js";
import { type DataOptions, dataOf, type Sandbox } from "./data.js";
import { DATA_FILES, type Data, readData, writeData } from "./data-files.js";
import { trainingPython } from "./environment.js";
import { filtered } from "./filter.js";
import { checkGpu } from "./gpu.js";
import { driftOf, FAR_DRIFT, fingerprintOf, ORIGIN_KEY, type Origin } from "./origin.js";
import { ownModel, readsAlike, register, remove, rename, unload } from "./registry.js";
import type { Tuned, TuneReport } from "./report.js";
import { assertRoom } from "./room.js";
import { compared, type Tally, tallied } from "./score.js";
import { type Base, type Trainer, trainerFor } from "./trainer.js";
import { inWorkspace } from "./workspace.js";

export interface SourceOptions {
  commit: string;
  snapshot: Snapshot;
  config: Config;
  /** The code is run unless `enabled` is false. */
  examples: SandboxSettings;
  cache: Cache;
  progress?: Progress;
}

export interface TuneOptions extends SourceOptions {
  /** OWNER/NAME on the hub, or an absolute path. */
  base: string;
  name: string;
  epochs: number;
  rank: number;
  /** An interpreter that has the training packages. Without it, an environment is made. */
  trainer?: string;
  ifDrifted?: boolean;
  /** Is told, before the long work, what the user may want to stop it for. */
  note?(text: string): void;
  /** Holds that environment, and the files of unfinished runs. */
  root: string;
  models: ModelSettings;
}

interface Run extends TuneOptions, DataOptions {
  code: Code;
  server: OllamaServer;
  steps: Trainer;
  checked: Base;
  isNameTaken: boolean;
  warnings: string[];
}

/** Below this, the held-out functions are too few to tell two models apart, and the rest too few to learn from. */
const FEWEST_FUNCTIONS = 20;
const UNSCORED = "Or pass --no-examples, to tune with no trace and no score.";

async function codeFor({ snapshot, config, progress }: SourceOptions, fewest: number): Promise<Code> {
  const code = await readCode(snapshot, await classifierFor(snapshot, config), progress);
  const { length } = filtered(code.functions).kept;
  if (length >= fewest) return code;
  throw new UsageError(
    `There is too little code to learn from: the last commit has ${count(length, "usable function")} outside its tests, and it takes ${fewest}.`,
  );
}

function sandboxOf({ examples: settings, config }: SourceOptions): Sandbox | undefined {
  return settings.enabled === false ? undefined : { settings, data: config.examples.data };
}

/** Needs neither Ollama nor the training packages. Where the tests cannot run, a warning says why. */
export async function exportData(folder: string, options: SourceOptions): Promise<TuneReport> {
  const code = await codeFor(options, 1);
  const data = await dataOf(code, { ...options, sandbox: sandboxOf(options) });
  await writeData(folder, data);
  const { commit, warnings } = data.summary;
  return { version: 1, outcome: "exported", commit, folder, data: data.summary, skipped: code.skipped, warnings };
}

/** Checks all that it can before the long work, which goes on where an earlier run of the same kind stopped. */
export async function tune(options: TuneOptions): Promise<TuneReport> {
  const { commit, config, base, name, epochs, rank, root, examples, progress } = options;
  const code = await codeFor(options, FEWEST_FUNCTIONS);
  const common = { version: 1, commit, skipped: code.skipped, warnings: [] as string[] } as const;
  const server = connectOllama(options.models);
  try {
    const earlier = await ownModel(server, name);
    for (const tag of ["base", "candidate"]) await ownModel(server, `${name}:${tag}`);
    const drift = earlier ? driftOf(earlier, code.functions) : 1;
    if (earlier && options.ifDrifted && drift < FAR_DRIFT) {
      return { ...common, outcome: "current", model: `ollama:${name}`, learntFrom: earlier.commit, drift };
    }
    const sandbox = sandboxOf(options);
    if (sandbox) {
      await launcherFor(examples).catch((error: unknown) => {
        throw new Error(`${messageOf(error)} ${UNSCORED}`);
      });
    }
    const python = options.trainer ?? (await trainingPython(root, examples.env, progress));
    const steps = trainerFor({ python, base, env: examples.env, progress });
    const checked = await steps.check();
    const onCpu = await checkGpu(checked, python, examples.env);
    if (onCpu) {
      options.note?.(onCpu);
      common.warnings.push(onCpu);
    }
    const run = { ...options, ...common, code, server, sandbox, steps, checked, isNameTaken: earlier !== undefined };
    const key = [buildDigest(), commit, config, base, epochs, rank, sandbox !== undefined];
    return { ...common, ...(await inWorkspace(root, { owner: name, key }, (folder) => tuneIn(folder, run))) };
  } finally {
    await server.close();
  }
}

async function tuneIn(folder: string, run: Run): Promise<Tuned> {
  const { code, commit, name, epochs, rank, server, steps, checked, warnings } = run;
  await assertRoom(checked, folder);
  const { summary, heldOut } = (await readData(folder)) ?? (await prepare(folder, run));
  warnings.push(...summary.warnings);
  const base = isAbsolute(run.base) ? basename(run.base) : run.base;
  const origin: Origin = { version: 1, commit, base, functions: code.functions.map(fingerprintOf) };
  const output = { out: join(folder, "model.gguf"), metadata: { [ORIGIN_KEY]: JSON.stringify(origin) } };

  // The base goes the whole way first, so that what would fail after the training fails before it.
  await steps.convert(output);
  await register(server, `${name}:base`, output.out, checked);
  if (!(await readsAlike(server, `${name}:base`, checked))) {
    warnings.push(
      "Ollama and the trainer count a prompt's tokens differently, so the model may do worse than it could.",
    );
  }
  const before = await score(`${name}:base`, heldOut, run);
  await remove(server, `${name}:base`);

  const files = { data: join(folder, DATA_FILES.records), checkpoint: join(folder, "checkpoint.pt") };
  const training = await steps.train({ ...output, ...files, epochs, rank });
  const candidate = `${name}:candidate`;
  await register(server, candidate, output.out, checked);
  const after = await score(candidate, heldOut, run);

  const scores = before && after ? compared(before, after) : null;
  const yields = run.isNameTaken && scores?.wins === false;
  if (!yields) await rename(server, candidate, name);
  const [model, kept] = yields ? [`ollama:${candidate}`, `ollama:${name}`] : [`ollama:${name}`, null];
  return { outcome: "tuned", data: summary, base, training, scores, model, recommended: scores?.wins ?? false, kept };
}

async function prepare(folder: string, run: Run): Promise<Data> {
  const data = await dataOf(run.code, run);
  if (run.sandbox && data.summary.runnable === 0) throw new Error(`${data.summary.warnings.join(" ")} ${UNSCORED}`);
  await writeData(folder, data);
  return data;
}

async function score(name: string, heldOut: Data["heldOut"], run: Run): Promise<Tally[] | undefined> {
  const { sandbox } = run;
  if (!sandbox) return undefined;
  const model = await openOllama(name, run.models);
  const tallies = await tallied(model, heldOut, { ...run, sandbox }).finally(model.close);
  await unload(run.server, name);
  return tallies;
}
