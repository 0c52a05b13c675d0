import { mkdir, writeFile } from "node:fs/promises";
import { cacheRootOf, type ExampleFlags, modelSettingsOf, sandboxSettingsOf, servicesFor } from "../api/options.js";
import { CONFIG_FILE, loadConfig } from "../config/load.js";
import { type Config, defaultConfig } from "../config/schema.js";
import { transientIn } from "../disk/transient.js";
import { messageOf, systemCauseOf } from "../errors.js";
import { checkExamples } from "../examples/check.js";
import { checkForges } from "../forges/check.js";
import { git, gitOrNull } from "../git/run.js";
import { readText, type Snapshot } from "../git/snapshot.js";
import { workingTreeSnapshot } from "../git/working-tree.js";
import { documentOf } from "../languages/document.js";
import { languages } from "../languages/index.js";
import { loadGrammar } from "../languages/parser.js";
import { type Check, checkModel } from "../models/check.js";
import { specsOf } from "../models/choose.js";
import { parseSpec } from "../models/spec.js";
import { printable, prose } from "../render/escape.js";
import { outlineOf } from "../stages/outline.js";
import { list } from "../text.js";
import { checkDrift } from "../tune/check.js";
import { PLACEHOLDER, WORKFLOW_FILE } from "./init.js";
import type { CommonOptions } from "./output.js";
import { print } from "./output.js";

export async function runDoctor(flags: CommonOptions & ExampleFlags): Promise<void> {
  const checks: Check[] = [];
  const check = async (run: () => Promise<string | undefined>): Promise<void> => {
    const result = await run().then(
      (text) => ({ ok: true, text }),
      (error) => ({ ok: false, text: messageOf(error) }),
    );
    if (result.text) checks.push({ ok: result.ok, text: result.text });
  };
  let config: Config = defaultConfig;

  await check(async () => `Node ${process.versions.node} and ${await git(".", ["--version"])}.`);
  await check(async () => {
    for (const language of languages) await loadGrammar(language.grammar);
    return `The parsers for ${list(languages.map((language) => language.title))} load.`;
  });
  const repo = await gitOrNull(flags.repo ?? ".", ["rev-parse", "--show-toplevel"]).catch(() => null);
  const snapshot = repo ? await workingTreeSnapshot(repo) : undefined;
  if (snapshot) {
    await check(async () => {
      config = await loadConfig(snapshot);
      return snapshot.entries.has(CONFIG_FILE)
        ? `${CONFIG_FILE} is valid.`
        : `There is no ${CONFIG_FILE}, so the defaults apply.`;
    });
    if ((await readText(snapshot, WORKFLOW_FILE))?.includes(PLACEHOLDER)) {
      checks.push({
        ok: false,
        text: `${WORKFLOW_FILE} still says ${PLACEHOLDER}. Change that to your copy of codegloss.`,
      });
    }
  } else {
    checks.push({
      ok: false,
      ...(!flags.repo && { optional: true }),
      text: `${flags.repo ?? "This folder"} is not in a git repository, which review needs.`,
    });
  }
  await check(() => cacheIsWritable(cacheRootOf(flags)));
  await check(async () => {
    const segmenter = await servicesFor(flags, repo ?? ".", config).openSegmenter();
    await segmenter.label(await outlineOf(documentOf("a.R", "x <- 1"))).finally(() => segmenter.close());
    return `The ${config.stages.encoder ? "configured" : "shipped"} segmenter loads.`;
  });
  checks.push(...(await checkModels(flags, config, snapshot)));
  const examples = sandboxSettingsOf(flags, repo ?? undefined);
  const runsCode = examples.enabled ?? (config.examples.enabled || config.results.enabled);
  checks.push(...(await checkExamples(examples, runsCode, snapshot)));
  checks.push(...(await checkForges(process.env)));

  const lines = (escaped: (text: string) => string, bullet: string): string =>
    checks.map((check) => `${bullet}${markOf(check)} ${escaped(check.text)}`).join("\n");
  print({ version: 1, checks }, flags.format, { text: () => lines(printable, ""), markdown: () => lines(prose, "- ") });
  if (checks.some(({ ok, optional }) => !ok && !optional)) process.exitCode = 1;
}

function markOf({ ok, optional }: Check): string {
  return ok ? "✓" : optional ? "!" : "✗";
}

async function checkModels(flags: CommonOptions, config: Config, snapshot: Snapshot | undefined): Promise<Check[]> {
  const settings = modelSettingsOf(flags);
  const checks: Check[] = [];
  for (const spec of new Set(Object.values(specsOf(flags.model || undefined, config, settings)))) {
    const own = await checkModel(spec, settings);
    const parsed = spec === undefined ? undefined : parseSpec(spec);
    const mayDrift = snapshot && parsed?.kind === "ollama" && own[0]?.ok;
    checks.push(...own, ...(mayDrift ? await checkDrift(parsed.name, snapshot, config, settings) : []));
  }
  return checks;
}

async function cacheIsWritable(root: string): Promise<string> {
  const probe = transientIn(root);
  try {
    await mkdir(root, { recursive: true });
    // A full disk still takes an empty file.
    await writeFile(probe.path, Buffer.alloc(100_000));
    return `The cache is in ${root}.`;
  } catch (error) {
    throw new Error(
      `The cache in ${root} cannot be written (${systemCauseOf(error)}). Pass another folder with --cache-dir.`,
    );
  } finally {
    probe.remove();
  }
}
