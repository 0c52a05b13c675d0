import type { Project } from "../forge.js";
import { linksUnder } from "../shared/links.js";
import { remoteAt } from "../shared/network.js";
import type { GitHubSettings } from "./settings.js";

export function githubProject({ serverUrl, owner, repo, token, network }: GitHubSettings): Project {
  const home = `${serverUrl}/${owner}/${repo}`;
  return {
    remote: remoteAt(`${home}.git`, "x-access-token", token, network),
    links: linksUnder(`${home}/blob`, "plain=1"),
    commitUrl: (commit) => `${home}/commit/${commit}`,
  };
}
