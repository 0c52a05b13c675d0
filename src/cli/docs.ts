import { resolve } from "node:path";
import { checkOptionsFor } from "../api/docs.js";
import { cacheRootOf, type ExampleFlags, sandboxSettingsOf, servicesFor } from "../api/options.js";
import { type Place, placeOf } from "../api/place.js";
import { withProse } from "../config/schema.js";
import { type CheckOptions, checkDocs, emptyReport } from "../docstrings/check.js";
import type { ManPages } from "../docstrings/man.js";
import type { DocsReport, Rewrite } from "../docstrings/report.js";
import { applyRewrite, withRewrites } from "../docstrings/rewrites.js";
import { messageOf, systemCauseOf, UsageError } from "../errors.js";
import { gitOrNull } from "../git/run.js";
import type { Snapshot } from "../git/snapshot.js";
import { renderDocsMarkdown, renderDocsTerminal, type ShownDocs } from "../render/docs.js";
import { printableJson } from "../render/escape.js";
import type { CommonOptions } from "./output.js";
import { print, printLine } from "./output.js";

export interface DocsFlags extends CommonOptions, ExampleFlags {
  write?: boolean;
  post?: boolean;
  dryRun?: boolean;
  base?: string;
  guide?: string;
  missing: boolean;
}

export async function runDocs(operands: string[], flags: DocsFlags): Promise<void> {
  if ((flags.guide || flags.post) && !flags.write) throw new UsageError("--guide and --post need --write.");
  if (flags.dryRun && !flags.post) throw new UsageError("--dry-run needs --post. To write nothing here, use --check.");
  if (flags.post) return post(operands, flags);
  const place = await placeOf(operands, flags.repo);
  const saved = await checkOptionsFor(place, flags);
  const options = { ...saved, config: withProse(saved.config, flags) };
  const report = flags.write ? await writeDocs(options, place, flags) : await checkDocs(options);
  print(report, flags.format, { text: renderDocsTerminal, markdown: renderDocsMarkdown });
  // A gate must not pass a file that it could not read.
  const isUnread = report.skipped.some(({ path, broken }) => broken && options.paths.includes(path));
  if (isUnread || report.findings.some(({ kind, mended }) => !mended && kind !== "question")) process.exitCode = 1;
}

async function post(operands: string[], flags: DocsFlags): Promise<void> {
  if (operands.length > 0 || flags.base || flags.guide || !flags.missing) {
    throw new UsageError(
      "With --post the repository's config decides. Leave out paths, --base, --guide and --no-missing.",
    );
  }
  const { postDocs } = await import("./post-docs.js");
  const repo = (await gitOrNull(resolve(flags.repo ?? "."), ["rev-parse", "--show-toplevel"])) ?? undefined;
  const { status, url, report } = await postDocs({
    repo,
    model: flags.model,
    prose: flags.prose,
    examples: sandboxSettingsOf(flags, repo),
    cacheRoot: cacheRootOf(flags),
    dryRun: flags.dryRun ?? false,
    progress: flags.progress,
  });
  const { version, findings, checked, skipped, warnings } = report ?? emptyReport();
  if (flags.format !== "json") return;
  printLine(printableJson({ version, status, url, findings, checked, skipped, warnings }));
}

async function writeDocs(options: CheckOptions, { root, repo }: Place, flags: DocsFlags): Promise<ShownDocs> {
  const { mendDocs } = await import("../docstrings/mend.js");
  const { read } = options.snapshot;
  // Git may hold other line ends than the files do.
  const snapshot: Snapshot = {
    ...options.snapshot,
    read: (wanted) => read(wanted.map(({ blob: _, ...entry }) => entry)),
  };
  const services = {
    ...servicesFor(flags, root, options.config),
    examples: sandboxSettingsOf(flags, repo ?? undefined),
  };
  const { rewrites, words: _, ...report } = await mendDocs({ ...options, ...services, snapshot });
  const { regenerateMan } = await import("../docstrings/man.js");
  const manFor = (made: Rewrite[]): Promise<ManPages> =>
    regenerateMan({
      snapshot: withRewrites(snapshot, made),
      rewrites: made,
      settings: services.examples,
      data: options.config.examples.data,
    });
  // Before any file is written: a run that is stopped later would find nothing to mend, and leave `man/` behind.
  const planned = await manFor(rewrites);
  const written = await applyAll(root, rewrites, report);
  const man = written.length === rewrites.length ? planned : await manFor(written);
  report.warnings.push(...man.warnings);
  written.push(...(await applyAll(root, man.rewrites, report)));
  // The guide covers the whole repository, so a run on some files leaves the configured one alone.
  const folder = flags.guide ?? (options.paths?.includes("") ? options.config.docs.guide : undefined);
  if (folder) {
    const { writeGuide } = await import("../guide/index.js");
    const guide = await writeGuide({
      ...services,
      config: options.config,
      folder,
      snapshot: withRewrites(snapshot, written),
    });
    report.warnings.push(...guide.warnings);
    written.push(...(await applyAll(root, guide.rewrites, report)));
  }
  return { ...report, prose: options.config.prose, written: written.map(({ path }) => path) };
}

/** Returns those that were made, and says in the report why any was not. */
async function applyAll(root: string, rewrites: Rewrite[], report: DocsReport): Promise<Rewrite[]> {
  const made: Rewrite[] = [];
  for (const rewrite of rewrites) {
    try {
      await applyRewrite(root, rewrite);
      made.push(rewrite);
    } catch (error) {
      report.warnings.push(`${rewrite.path} was not written: ${systemCauseOf(error) ?? messageOf(error)}.`);
      process.exitCode = 1;
      for (const finding of report.findings.filter(({ path, mended }) => mended && path === rewrite.path)) {
        Object.assign(finding, { mended: false, obstacle: "its file was not written" });
      }
    }
  }
  return made;
}
