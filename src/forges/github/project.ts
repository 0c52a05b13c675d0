import type { Project } from "../forge.js";
import type { GitHubSettings } from "./settings.js";

/** GitHub shows these rendered, without line numbers, unless asked for their source. */
const RENDERED = /\.(rmd|qmd|md|ipynb)$/i;

export function githubProject({ serverUrl, owner, repo, token }: GitHubSettings): Project {
  const home = `${serverUrl}/${owner}/${repo}`;
  return {
    remote: { url: `${home}.git`, username: "x-access-token", password: token },
    links: (commits) => (side, path, line) =>
      `${home}/blob/${commits[side]}/${encodePath(path)}${RENDERED.test(path) ? "?plain=1" : ""}#L${line}`,
    commitUrl: (commit) => `${home}/commit/${commit}`,
  };
}

/** Also encodes what `encodeURIComponent` leaves and Markdown would read: a bracket ends a link. */
function encodePath(path: string): string {
  return encodeURIComponent(path)
    .replaceAll("%2F", "/")
    .replace(/[()*!'~]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}
