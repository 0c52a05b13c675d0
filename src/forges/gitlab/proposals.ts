import { z } from "zod";
import { DOCS_BRANCH, type Proposal, type Proposals, preferOwn } from "../proposals.js";
import { nullIfMissing } from "../shared/failures.js";
import { branchSchema } from "../shared/schema.js";
import type { MergeRequest } from "./merge-request.js";
import { asWritten, disarm } from "./quick-actions.js";
import { idSchema, requestFieldsSchema } from "./schema.js";

const listedSchema = requestFieldsSchema.extend({
  iid: idSchema,
  web_url: z.string(),
  description: z.string().nullish(),
  author: z.object({ id: z.number() }).nullish(),
  sha: z.string().nullish(),
  merge_commit_sha: z.string().nullish(),
  squash_commit_sha: z.string().nullish(),
});

/** A request is `locked` while it is being merged. */
const STATES: Record<string, Proposal["state"]> = { opened: "open", merged: "merged", locked: "merged" };

export function gitlabProposals(place: Pick<MergeRequest, "client" | "project" | "account">): Proposals {
  const { client, project, account } = place;
  const requests = `${project}/merge_requests` as const;
  const branch = encodeURIComponent(DOCS_BRANCH);

  async function proposalOf(merge: z.infer<typeof listedSchema>): Promise<Proposal> {
    const state = STATES[merge.state] ?? "closed";
    const commits = [merge.sha, merge.merge_commit_sha, merge.squash_commit_sha];
    return {
      number: merge.iid,
      url: merge.web_url,
      state,
      target: merge.target_branch,
      body: merge.author?.id === (await account()) ? asWritten(merge.description ?? "") : null,
      landed: state === "merged" ? commits.flatMap((commit) => commit ?? []) : [],
    };
  }
  async function newest(state: "opened" | "all"): Promise<Proposal[]> {
    const query = `state=${state}&source_branch=${branch}&order_by=created_at&sort=desc&per_page=20`;
    const listed = await client.ask(z.array(listedSchema), `GET ${requests}?${query}`);
    return Promise.all(listed.filter((merge) => merge.source_project_id === merge.target_project_id).map(proposalOf));
  }
  const change = async (number: number, body: string, fields: object): Promise<void> => {
    await client.send(`PUT ${requests}/${number}`, { ...fields, description: disarm(body) });
  };

  return {
    latest: async () => preferOwn(await newest("opened")) ?? (await newest("all"))[0] ?? null,
    async open(title, { target, body }) {
      await client.poll(`the branch ${DOCS_BRANCH}`, () =>
        client.ask(branchSchema, `GET ${project}/repository/branches/${branch}`).catch(nullIfMissing),
      );
      const branches = { source_branch: DOCS_BRANCH, target_branch: target, remove_source_branch: true };
      const fields = { ...branches, title, description: disarm(body) };
      return proposalOf(await client.ask(listedSchema, `POST ${requests}`, fields));
    },
    edit: (number, { target, body }) => change(number, body, { target_branch: target }),
    close: (number, body) => change(number, body, { state_event: "close" }),
  };
}
