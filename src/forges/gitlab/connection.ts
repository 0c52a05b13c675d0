import type { Note } from "../forge.js";
import type { Connection, Repository } from "../host.js";
import { type Client, type Pause, remembered, restClient } from "../shared/client.js";
import { linksUnder } from "../shared/links.js";
import { remoteAt } from "../shared/network.js";
import type { Access } from "../shared/settings.js";
import { gitlabConversation } from "./conversation.js";
import { gitlabForge } from "./forge.js";
import type { MergeRequest } from "./merge-request.js";
import { gitlabProposals } from "./proposals.js";
import { projectSchema, userSchema } from "./schema.js";

export function gitlabClient(access: Access, note: Note, pause?: Pause): Client {
  return restClient(access, { root: "/api/v4", headers: { "private-token": access.token } }, note, pause);
}

export function findAccount(access: Access, note: Note, pause?: Pause): Promise<{ id: number }> {
  return gitlabClient(access, note, pause).ask(userSchema, "GET /user");
}

/** By its path or its number. */
export function findProject(access: Access, project: string, note: Note): Promise<Repository> {
  return gitlabClient(access, note).ask(projectSchema, `GET /projects/${encodeURIComponent(project)}`);
}

export function gitlabConnection(access: Access, repository: Repository, note: Note, pause?: Pause): Connection {
  const client = gitlabClient(access, note, pause);
  const home = `${access.url}/${repository.path}`;
  const account = remembered(async () => (await findAccount(access, note, pause)).id);
  // By number, since GitLab refuses writes to a moved project's old path.
  const project = `/projects/${repository.id}` as const;
  const mergeRequest = (number: number): MergeRequest => {
    const url = `${home}/-/merge_requests/${number}`;
    return { client, number, project, path: `${project}/merge_requests/${number}`, url, account, note };
  };
  return {
    project: {
      remote: remoteAt(`${home}.git`, "oauth2", access.token, access.network),
      links: linksUnder(`${home}/-/blob`, "plain=1"),
      commitUrl: (commit) => `${home}/-/commit/${commit}`,
    },
    forge: (number) => gitlabForge(mergeRequest(number)),
    conversation: (number) => gitlabConversation(mergeRequest(number)),
    proposals: gitlabProposals({ client, project, account }),
  };
}
