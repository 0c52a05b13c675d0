import type { Note } from "../forge.js";
import type { Connection } from "../host.js";
import { type Client, type Pause, remembered, restClient } from "../shared/client.js";
import { linksUnder } from "../shared/links.js";
import { remoteAt } from "../shared/network.js";
import type { Access } from "../shared/settings.js";
import { giteaConversation } from "./conversation.js";
import { giteaForge } from "./forge.js";
import { giteaProposals } from "./proposals.js";
import type { Pull } from "./pull.js";
import { userSchema } from "./schema.js";

export function giteaClient(access: Access, note: Note, pause?: Pause): Client {
  return restClient(access, { root: "/api/v1", headers: { authorization: `token ${access.token}` } }, note, pause);
}

export function findAccount(access: Access, note: Note): Promise<{ id: number }> {
  return giteaClient(access, note).ask(userSchema, "GET /user");
}

/** Gitea's routes take only `OWNER/NAME`. */
export function giteaConnection(access: Access, fullName: string, note: Note): Connection {
  const client = giteaClient(access, note);
  const home = `${access.url}/${fullName}`;
  const account = remembered(async () => (await findAccount(access, note)).id);
  const repository = `/repos/${fullName}` as const;
  const pull = (number: number): Pull => ({
    client,
    number,
    repository,
    path: `${repository}/pulls/${number}`,
    account,
    note,
  });
  return {
    project: {
      remote: remoteAt(`${home}.git`, "oauth2", access.token, access.network),
      links: linksUnder(`${home}/src/commit`, "display=source"),
      commitUrl: (commit) => `${home}/commit/${commit}`,
    },
    forge: (number) => giteaForge(pull(number)),
    conversation: (number) => giteaConversation(pull(number)),
    proposals: giteaProposals({ client, repository }),
  };
}
