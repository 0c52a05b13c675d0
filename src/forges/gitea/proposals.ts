import { z } from "zod";
import { DOCS_BRANCH, type Proposal, type Proposals, preferOwn } from "../proposals.js";
import { remembered } from "../shared/client.js";
import { nullIfMissing } from "../shared/failures.js";
import { branchSchema } from "../shared/schema.js";
import type { Pull } from "./pull.js";
import { userSchema } from "./schema.js";

/** Once the branch is gone, only `label` still names it. */
const side = z.object({ sha: z.string(), ref: z.string(), label: z.string(), repo_id: z.number() });

const listedSchema = z.object({
  number: z.int(),
  html_url: z.string(),
  state: z.string(),
  body: z.string(),
  user: userSchema.nullable(),
  merged: z.boolean(),
  merge_commit_sha: z.string().nullish(),
  head: side,
  base: side,
});

type Listed = z.infer<typeof listedSchema>;

export function giteaProposals({ client, repository }: Pick<Pull, "client" | "repository">): Proposals {
  const pulls = `${repository}/pulls` as const;
  const account = remembered(() => client.ask(userSchema, "GET /user"));

  async function proposalOf(pull: Listed): Promise<Proposal> {
    return {
      number: pull.number,
      url: pull.html_url,
      state: pull.merged ? "merged" : pull.state === "open" ? "open" : "closed",
      target: pull.base.ref,
      body: pull.user?.id === (await account()).id ? pull.body : null,
      landed: pull.merged ? [pull.head.sha, pull.merge_commit_sha ?? []].flat() : [],
    };
  }
  const fromBranch = (listed: Listed[], name: "ref" | "label"): Promise<Proposal[]> =>
    Promise.all(
      listed.filter(({ head, base }) => head[name] === DOCS_BRANCH && head.repo_id === base.repo_id).map(proposalOf),
    );
  const change = async (number: number, fields: object): Promise<void> => {
    await client.send(`PATCH ${pulls}/${number}`, fields);
  };

  return {
    // Gitea cannot list by branch, and a repository may have thousands of closed requests.
    async latest() {
      const open = await fromBranch(await client.list(listedSchema, `GET ${pulls}?state=open&limit=50`), "ref");
      if (open.length > 0) return preferOwn(open) ?? null;
      const query = `state=closed&poster=${encodeURIComponent((await account()).login)}&limit=50`;
      return (await fromBranch(await client.ask(z.array(listedSchema), `GET ${pulls}?${query}`), "label"))[0] ?? null;
    },
    async open(title, { target, body }) {
      await client.poll(`the branch ${DOCS_BRANCH}`, () =>
        client.ask(branchSchema, `GET ${repository}/branches/${DOCS_BRANCH}`).catch(nullIfMissing),
      );
      const fields = { title, body, head: DOCS_BRANCH, base: target };
      return proposalOf(await client.ask(listedSchema, `POST ${pulls}`, fields));
    },
    edit: (number, { target, body }) => change(number, { body, base: target }),
    close: (number, body) => change(number, { body, state: "closed" }),
  };
}
