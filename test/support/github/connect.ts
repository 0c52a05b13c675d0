import { githubConnection } from "../../../src/forges/github/connection.js";
import { githubSettingsFrom } from "../../../src/forges/github/settings.js";

/** The product's forge, conversation and project for a double, with no waits. */
export function connect(github, token = "workflow-token") {
  const notes = [];
  const note = (text) => notes.push(text);
  const settings = githubSettingsFrom({ ...github.env, GITHUB_TOKEN: token });
  const connection = githubConnection(settings, note, { retryAfterBaseValue: 1 });
  const { number } = github.pull;
  return {
    forge: connection.forge(number),
    conversation: connection.conversation(number),
    project: connection.project,
    proposals: connection.proposals,
    note,
    notes,
  };
}
