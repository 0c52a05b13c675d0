import { z } from "zod";
import { printable, prose } from "../../render/escape.js";
import { renderSummary } from "../../render/markdown.js";
import { verdictOf } from "../../render/wording.js";
import type { Report } from "../../review/report.js";
import { shorten } from "../../text.js";
import { ForgeDenied, type Note, type Project } from "../forge.js";
import { githubClient } from "./client.js";
import { REPOSITORY } from "./pull.js";
import type { GitHubSettings } from "./settings.js";

const NAME = "codegloss";
/** GitHub's 65,535 are bytes, and a UTF-16 code unit takes up to three. */
const SUMMARY_LENGTH = Math.floor(65_535 / 3);

const runsSchema = z.object({
  check_runs: z.array(
    z.object({
      id: z.union([z.number(), z.bigint()]),
      external_id: z.string().nullable(),
      output: z.object({ title: z.string().nullable(), summary: z.string().nullable() }),
    }),
  ),
});

type News = { report: Report } | { title: string; cause?: string; onlyIfNew?: boolean };

/** Makes a commit's check run say this. A push has no `number`. */
export type Check = (place: { head: string; number?: number }, news: News) => Promise<void>;

/** The run is complete and neutral from the start: one left pending by a crash could block a merge. */
export function githubCheck(
  settings: GitHubSettings & { appId: number },
  project: Project,
  note: Note,
  beforeWrite: () => Promise<void>,
): Check {
  const client = githubClient(settings, note);
  return async ({ head, number }, news) => {
    // A fork's check run names no pull request, so this is how "Re-run" finds it.
    const external_id = String(number ?? "push");
    const output = outputOf(news, project);
    try {
      const query = { check_name: NAME, app_id: settings.appId, filter: "all" };
      const { check_runs } = await client.ask(runsSchema, `GET ${REPOSITORY}/commits/${head}/check-runs`, query);
      const run = check_runs.find((candidate) => candidate.external_id === external_id);
      const isSaid = run?.output.title === output.title && run.output.summary?.trim() === output.summary.trim();
      if (isSaid || (run && "onlyIfNew" in news)) return;
      await beforeWrite();
      const fields = { name: NAME, head_sha: head, external_id, status: "completed", conclusion: "neutral", output };
      if (run) await client.send(`PATCH ${REPOSITORY}/check-runs/${run.id}`, { output });
      else await client.send(`POST ${REPOSITORY}/check-runs`, fields);
    } catch (error) {
      if (!(error instanceof ForgeDenied)) throw error;
      note('No check run is shown, since the app lacks "checks: write".');
    }
  };
}

function outputOf(news: News, project: Project): { title: string; summary: string } {
  if (!("report" in news)) return { title: news.title, summary: prose(shorten(news.cause ?? `${news.title}.`, 2000)) };
  const { report } = news;
  const summary = renderSummary(report, {
    links: project.links(report),
    commented: new Map(),
    maxLength: SUMMARY_LENGTH,
  });
  return { title: printable(verdictOf(report)).slice(0, 255), summary };
}
