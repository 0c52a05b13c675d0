import type { Project } from "../forge.js";
import { linksUnder } from "../shared/links.js";
import type { GitHubSettings } from "./settings.js";

export function githubProject({ serverUrl, owner, repo, token }: GitHubSettings): Project {
  const home = `${serverUrl}/${owner}/${repo}`;
  return {
    remote: { url: `${home}.git`, username: "x-access-token", password: token },
    links: linksUnder(`${home}/blob`, "plain=1"),
    commitUrl: (commit) => `${home}/commit/${commit}`,
  };
}
