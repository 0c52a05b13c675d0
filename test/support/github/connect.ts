import { githubClient } from "../../../src/forges/github/client.js";
import { githubForge } from "../../../src/forges/github/forge.js";
import { githubProject } from "../../../src/forges/github/project.js";
import { githubSettingsFrom } from "../../../src/forges/github/settings.js";

/** Stands in for the limiters that keep writes seconds apart. */
const atOnce = { key: () => ({ schedule: async () => {} }) };

/** The product's forge and project for a double, with no waits. */
export function connect(github, token = "workflow-token") {
  const notes = [];
  const note = (text) => notes.push(text);
  const settings = githubSettingsFrom({ ...github.env, GITHUB_TOKEN: token });
  const client = githubClient(settings, note, { write: atOnce, notifications: atOnce, retryAfterBaseValue: 1 });
  const forge = githubForge(client, { ...settings, number: github.pull.number }, note);
  return { forge, project: githubProject(settings), note, notes };
}
