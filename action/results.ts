import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as core from "@actions/core";
import type { Project } from "../src/forges/forge.js";
import type { Gate } from "../src/gates.js";
import { confined, joinPatches } from "../src/git/patch.js";
import type { Refreshed } from "../src/jobs/refresh-docs.js";
import { plainComment } from "../src/render/comment.js";
import { logLine, printable, printableJson } from "../src/render/escape.js";
import { judge } from "../src/render/judgement.js";
import { renderSummary } from "../src/render/markdown.js";
import { link } from "../src/render/markup.js";
import { testCount } from "../src/render/offered-tests.js";
import { renderSarif } from "../src/render/sarif.js";
import { changeGroupsOf, type Report } from "../src/review/report.js";
import { shorten } from "../src/text.js";

/** A step's summary may take 1 MiB, and a UTF-16 code unit takes up to three bytes. A link may follow the review. */
const SUMMARY_LENGTH = Math.floor(2 ** 20 / 3) - 1000;
/** A runner drops the annotations of a level beyond these. */
const MOST_ANNOTATIONS = 10;
const ANNOTATION_LENGTH = 4096;
const TITLE_LENGTH = 255;

export interface Result {
  status: "published" | "answered" | "dry-run" | "read-only" | "push" | "superseded" | "closed" | "ignored";
  report?: Report;
  comments?: number;
  summaryUrl?: string | null;
}

/** Shows the result in the workflow run, and hands it to later steps. */
export async function showResult(result: Result, project: Project, temporaryRoot: string): Promise<void> {
  const { status, report } = result;
  const changes = report?.changes.filter((change) => change.status !== "cosmetic") ?? [];
  core.setOutput("status", status);
  core.setOutput("changes", changes.length);
  core.setOutput("explained", changes.filter((change) => change.explanation).length);
  core.setOutput("comments", result.comments ?? 0);
  core.setOutput("summary-url", result.summaryUrl ?? "");
  core.setOutput("verdict", report?.results?.verdict ?? "");
  const offers = confined(report?.tests ?? []);
  core.setOutput("tests", testCount(offers));
  if (!report) return;

  const folder = mkdtempSync(join(temporaryRoot, "codegloss-"));
  const saved = (name: string, text: string): string => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  core.setOutput("report", saved("report.json", `${printableJson(report)}\n`));
  core.setOutput("sarif", saved("report.sarif", `${renderSarif(report)}\n`));
  core.setOutput("patch", offers.length > 0 ? saved("tests.patch", joinPatches(offers)) : "");

  const links = project.links(report);
  await core.summary.addRaw(renderSummary(report, { links, commented: new Map(), maxLength: SUMMARY_LENGTH })).write();
  for (const warning of report.warnings.slice(0, MOST_ANNOTATIONS)) core.warning(logLine(warning));
  if (status === "read-only") annotate(report);
}

/** Null if the event calls for none. */
export async function showRefresh(refreshed: Refreshed | null): Promise<void> {
  core.setOutput("docs", refreshed?.status ?? "");
  core.setOutput("docs-url", refreshed?.url ?? "");
  if (!refreshed) return;
  const { status, text, url } = refreshed;
  (status === "denied" ? core.warning : core.info)(logLine(text));
  if (url) await core.summary.addRaw(`\n\n${link("The documentation request", url)}\n`).write();
}

export function showJudgement(report: Report, gates: Gate[]): void {
  const judgement = judge(report, gates);
  if (judgement) (judgement.fails ? core.setFailed : core.warning)(logLine(judgement.text));
}

function annotate(report: Report): void {
  for (const group of changeGroupsOf(report, "inline").slice(0, MOST_ANNOTATIONS)) {
    const { lead } = group;
    const { title, text } = plainComment(group);
    // An annotation can only be on a line of head.
    const startLine = lead.status === "removed" ? undefined : (lead.changedLines.head[0] ?? lead.startLine);
    const file = printable(lead.path);
    core.notice(shorten(text, ANNOTATION_LENGTH), { title: shorten(title, TITLE_LENGTH), file, startLine });
  }
}
