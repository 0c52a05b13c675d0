import { z } from "zod";
import { type Environment, tokenSchema, urlSchema, variablesOf } from "../shared/settings.js";

export interface GitHubSettings {
  token: string;
  owner: string;
  repo: string;
  serverUrl: string;
  apiUrl: string;
  graphqlUrl: string;
  /** Writes are kept seconds apart, as GitHub asks. An Enterprise Server may have no such limit. */
  paced: boolean;
}

const PUBLIC_SERVER = "https://github.com";
const PUBLIC_API = "https://api.github.com";
const TOKEN_ADVICE = "must be set to a token that can read the repository and write to its pull requests";
const REPOSITORY_ADVICE = "must be set to OWNER/NAME";

const url = urlSchema.optional();

const VARIABLES = {
  GITHUB_TOKEN: tokenSchema(TOKEN_ADVICE),
  GITHUB_REPOSITORY: z.string(REPOSITORY_ADVICE).regex(/^\w[\w.-]*\/(?!\.\.?$)[\w.-]+$/, REPOSITORY_ADVICE),
  GITHUB_SERVER_URL: url,
  GITHUB_API_URL: url,
  GITHUB_GRAPHQL_URL: url,
  CODEGLOSS_PACE_WRITES: z.stringbool("must be true or false").default(true),
};

/** One of the server's and the API's URLs is enough, so that an Enterprise token never goes to github.com by default. */
export function githubSettingsFrom(env: Environment): GitHubSettings {
  const data = variablesOf(VARIABLES, env);
  const [owner = "", repo = ""] = data.GITHUB_REPOSITORY.split("/");
  const serverUrl = data.GITHUB_SERVER_URL ?? serverOf(data.GITHUB_API_URL ?? PUBLIC_API);
  const apiUrl = data.GITHUB_API_URL ?? apiOf(serverUrl);
  const graphqlUrl = data.GITHUB_GRAPHQL_URL ?? `${apiUrl.replace(/\/api\/v3$/, "/api")}/graphql`;
  return { token: data.GITHUB_TOKEN, owner, repo, serverUrl, apiUrl, graphqlUrl, paced: data.CODEGLOSS_PACE_WRITES };
}

function serverOf(apiUrl: string): string {
  return apiUrl.endsWith("/api/v3") ? apiUrl.slice(0, -"/api/v3".length) : apiUrl.replace("://api.", "://");
}

function apiOf(serverUrl: string): string {
  const hosted = serverUrl === PUBLIC_SERVER || serverUrl.endsWith(".ghe.com");
  return hosted ? serverUrl.replace("://", "://api.") : `${serverUrl}/api/v3`;
}
