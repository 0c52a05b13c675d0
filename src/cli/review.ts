import { cacheRootOf, type ExampleFlags, sandboxSettingsOf } from "../api/options.js";
import { type ReviewOptions, reviewIn } from "../api/review.js";
import { UsageError } from "../errors.js";
import type { Gate } from "../gates.js";
import { defaultBase, findClone, findRepository } from "../git/commits.js";
import { gitOrNull } from "../git/run.js";
import { renderCodeQuality } from "../render/code-quality.js";
import { judge } from "../render/judgement.js";
import { renderMarkdown } from "../render/markdown.js";
import { renderPage } from "../render/page.js";
import { renderSarif } from "../render/sarif.js";
import { renderRest, renderTerminal } from "../render/terminal.js";
import { hasNews, type Report } from "../review/report.js";
import { savePatch, writeTests } from "./offered-tests.js";
import { type Format, printerInParts, printLine, say } from "./output.js";

export interface ReviewFlags extends ExampleFlags, ReviewOptions {
  format: Format | keyof typeof DOCUMENTS;
  failOn?: Gate[];
  write?: boolean;
  patch?: string;
  post?: boolean;
  pr?: number;
  dryRun?: boolean;
}

export const REPORT_RENDERERS = { text: renderTerminal, markdown: renderMarkdown, html: renderPage, rest: renderRest };

/** The formats that only a review has. Each is printed whole, once the report is complete. */
const DOCUMENTS = { sarif: renderSarif, codequality: renderCodeQuality };

function isDocument(format: string): format is keyof typeof DOCUMENTS {
  return Object.hasOwn(DOCUMENTS, format);
}

function printerFor(format: ReviewFlags["format"]): { onFacts?(facts: Report): void; finish(report: Report): void } {
  if (!isDocument(format)) return printerInParts(format, REPORT_RENDERERS);
  return { finish: (report) => printLine(DOCUMENTS[format](report)) };
}

export async function runReview(given: ReviewFlags): Promise<void> {
  const wantsTests = given.write || given.patch !== undefined;
  if (wantsTests && given.examples === false) {
    throw new UsageError("--write and --patch need examples. Leave out --no-examples.");
  }
  const flags = { ...given, ...(wantsTests && { examples: true }), pictures: given.format === "html" && !given.post };
  const { onFacts, finish } = printerFor(flags.format);
  const report = await (flags.post ? posted(flags) : local({ ...flags, onFacts }));
  finish(report);
  if (flags.patch !== undefined) await savePatch(report, flags.patch);
  if (flags.write) await writeTests(report, await findRepository(flags.repo ?? "."));
  const judgement = judge(report, flags.failOn ?? []);
  if (judgement) say(`codegloss: ${judgement.text}`);
  if (judgement?.fails) process.exitCode = 1;
}

async function posted(flags: ReviewFlags): Promise<Report> {
  if (flags.base || flags.head)
    throw new UsageError("--post reviews the pull request's own base and head. Leave out --base and --head.");
  if (flags.write)
    throw new UsageError("--post leaves the working tree alone. Leave out --write, or use --patch FILE.");
  // A clone only saves fetching the history, so none is needed.
  const repo = flags.repo ?? ".";
  const examples = sandboxSettingsOf(flags, (await gitOrNull(repo, ["rev-parse", "--show-toplevel"])) ?? undefined);
  const { postReview } = await import("./post.js");
  return postReview({
    repo,
    examples,
    pullRequest: flags.pr,
    model: flags.model || undefined,
    prose: flags.prose,
    cacheRoot: cacheRootOf(flags),
    dryRun: flags.dryRun ?? false,
    progress: flags.progress,
  });
}

async function local(flags: ReviewFlags): Promise<Report> {
  if (flags.pr || flags.dryRun || flags.runForks)
    throw new UsageError("--pr, --dry-run and --run-forks go with --post.");
  const clone = await findClone(flags.repo ?? ".");
  if (flags.write && !clone.hasWorkingTree)
    throw new UsageError("This repository has no working tree. Use --patch FILE.");
  const base = flags.base ?? (await defaultBase(clone.repo));
  const report = await reviewIn(clone, { ...flags, base }, flags.format !== "json");
  if (!flags.base && base === "HEAD") {
    say("Found no default branch, so compared with HEAD. To review commits too, name a branch with --base.");
  } else if (!flags.base && !hasNews(report)) {
    say(`Compared with ${base}. For the last commit, run: codegloss review --base HEAD~1`);
  }
  return report;
}
