import { z } from "zod";
import { type CheckNews, renderCheck } from "../../render/check.js";
import { ForgeDenied, type Note, type Project } from "../forge.js";
import { type Client, githubClient } from "./client.js";
import { REPOSITORY } from "./pull.js";
import type { GitHubSettings } from "./settings.js";

const NAME = "codegloss";

const runsSchema = z.object({
  check_runs: z.array(
    z.object({
      id: z.union([z.number(), z.bigint()]),
      external_id: z.string().nullable(),
      output: z.object({ title: z.string().nullable(), summary: z.string().nullable() }),
    }),
  ),
});

type Run = z.infer<typeof runsSchema>["check_runs"][number];

async function runsAt(client: Client, app_id: number, head: string): Promise<Run[]> {
  const query = { check_name: NAME, app_id, filter: "all" };
  return (await client.ask(runsSchema, `GET ${REPOSITORY}/commits/${head}/check-runs`, query)).check_runs;
}

/** The pull requests that these runs of ours are about. A push's run names none. */
export function requestsOf(runs: Pick<Run, "external_id">[]): number[] {
  return [...new Set(runs.flatMap(({ external_id }) => (external_id?.match(/^[1-9]\d*$/) ? Number(external_id) : [])))];
}

/** A webhook waits for this, so no rate limit is waited out. */
export async function requestsCheckedAt(settings: GitHubSettings & { appId: number }, head: string): Promise<number[]> {
  const client = githubClient(settings, () => {}, { mostWaits: 0 });
  return requestsOf(await runsAt(client, settings.appId, head));
}

/** Makes a commit's check run say this. A push has no `number`. */
export type Check = (
  place: { head: string; number?: number },
  news: CheckNews & { onlyIfNew?: boolean },
) => Promise<void>;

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
    const output = renderCheck(news, project.links);
    try {
      const run = (await runsAt(client, settings.appId, head)).find(
        (candidate) => candidate.external_id === external_id,
      );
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
