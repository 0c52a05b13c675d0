import type { Note } from "../forge.js";
import type { Connection } from "../host.js";
import { githubClient, type Pacing } from "./client.js";
import { githubConversation } from "./conversation.js";
import { githubForge } from "./forge.js";
import { githubProject } from "./project.js";
import { githubProposals } from "./proposals.js";
import type { GitHubSettings } from "./settings.js";

export function githubConnection(settings: GitHubSettings, note: Note, pacing?: Pacing): Connection {
  const client = githubClient(settings, note, pacing);
  return {
    project: githubProject(settings),
    forge: (number) => githubForge(client, { ...settings, number }, note),
    conversation: (number) => githubConversation(client, number, note),
    proposals: githubProposals(client, settings.owner),
  };
}
