import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { CONFIG_FILE, loadConfig } from "../config/load.js";
import { UsageError } from "../errors.js";
import type { Intent } from "../explain/question.js";
import { gitOrNull } from "../git/run.js";
import { folderSnapshot, pathFrom, workingTreeSnapshot } from "../git/working-tree.js";
import { renderUnitsMarkdown } from "../render/markdown.js";
import { renderUnitsTerminal } from "../render/terminal.js";
import { explainStanding, type Target } from "../review/standing.js";
import { type CommonOptions, type ExampleFlags, exampleSettingsOf, servicesFor } from "./options.js";
import { print } from "./output.js";

export interface ExplainFlags extends CommonOptions, ExampleFlags {
  intent: Intent;
}

export async function runExplain(operands: string[], flags: ExplainFlags): Promise<void> {
  const from = resolve(flags.repo ?? ".");
  const wanted = operands.map((operand) => targetOf(operand, from));
  const repo = await gitOrNull(from, ["rev-parse", "--show-toplevel"]);
  const holdsAll = (folder: string): boolean =>
    wanted.every(({ path }) => pathFrom(folder, path).split("/")[0] !== "..");
  let root = repo ?? realpathSync(from);
  if (!holdsAll(root)) root = dirname(wanted[0]?.path ?? root);
  while (!holdsAll(root)) root = dirname(root);
  const targets = wanted.map((target) => ({ ...target, path: pathFrom(root, target.path) }));
  const paths = targets.map((target) => target.path);

  const snapshot =
    root === repo ? await workingTreeSnapshot(root, paths) : await folderSnapshot(root, [CONFIG_FILE, ...paths]);
  const config = await loadConfig(snapshot);
  const report = await explainStanding({
    snapshot,
    targets,
    intent: flags.intent,
    config,
    examples: exampleSettingsOf(flags, repo ?? undefined),
    ...servicesFor(flags, root, config),
  });
  print(report, flags.format, { text: renderUnitsTerminal, markdown: renderUnitsMarkdown });
  if (report.units.length === 0 && report.skipped.length > 0) process.exitCode = 1;
}

/** `PATH` or `PATH:NAME`. Either part may hold a colon, so the path is the longest start that exists. */
function targetOf(operand: string, from: string): Target {
  const parts = operand.split(":");
  for (let cut = parts.length; cut > 0; cut--) {
    const written = parts.slice(0, cut).join(":");
    const path = [resolve(from, written), resolve(written)].find((candidate) => existsSync(candidate));
    const name = parts.slice(cut).join(":").replace(/\(\)$/, "") || undefined;
    if (path) return { path: join(realpathSync(dirname(path)), basename(path)), name };
  }
  throw new UsageError(`There is no file or folder ${operand}.`);
}
