import { z } from "zod";
import { ForgeDenied } from "../forge.js";
import { DOCS_BRANCH, type Proposal, type Proposals, preferOwn } from "../proposals.js";
import { remembered } from "../shared/client.js";
import { accountOf } from "./account.js";
import type { Client } from "./client.js";
import { REPOSITORY } from "./pull.js";
import { userSchema } from "./schema.js";

const PULLS = `${REPOSITORY}/pulls`;
const SETTING = "Allow GitHub Actions to create and approve pull requests";

const side = z.object({ sha: z.string(), ref: z.string(), repo: z.object({ full_name: z.string() }).nullish() });

const listedSchema = z.object({
  number: z.int(),
  html_url: z.string(),
  state: z.string(),
  body: z.string().nullish(),
  user: userSchema.nullable(),
  merged_at: z.string().nullish(),
  merge_commit_sha: z.string().nullish(),
  head: side,
  base: side,
});

export function githubProposals(client: Client, owner: string): Proposals {
  const account = remembered(() => accountOf(client));

  async function proposalOf(pull: z.infer<typeof listedSchema>): Promise<Proposal> {
    return {
      number: pull.number,
      url: pull.html_url,
      state: pull.merged_at ? "merged" : pull.state === "open" ? "open" : "closed",
      target: pull.base.ref,
      body: pull.user?.login === (await account()) ? (pull.body ?? "") : null,
      landed: pull.merged_at ? [pull.head.sha, pull.merge_commit_sha ?? []].flat() : [],
    };
  }
  async function newest(state: "open" | "closed"): Promise<Proposal[]> {
    const query = { state, head: `${owner}:${DOCS_BRANCH}`, sort: "created", direction: "desc", per_page: 10 };
    const pulls = await client.ask(z.array(listedSchema), `GET ${PULLS}`, query);
    // An owner can have a fork of its own repository.
    return Promise.all(pulls.filter(({ head, base }) => head.repo?.full_name === base.repo?.full_name).map(proposalOf));
  }

  return {
    latest: async () => preferOwn(await newest("open")) ?? (await newest("closed"))[0] ?? null,
    async open(title, { target, body }) {
      const fields = { title, body, head: DOCS_BRANCH, base: target };
      return proposalOf(await client.ask(listedSchema, `POST ${PULLS}`, fields).catch(namingTheSetting));
    },
    edit: (number, { target, body }) => client.send(`PATCH ${PULLS}/${number}`, { body, base: target }),
    close: (number, body) => client.send(`PATCH ${PULLS}/${number}`, { body, state: "closed" }),
  };
}

function namingTheSetting(error: unknown): never {
  if (!(error instanceof ForgeDenied && /not permitted to create/.test(error.message))) throw error;
  throw new ForgeDenied(`Under Settings → Actions → General, turn on "${SETTING}".`);
}
