import { z } from "zod";
import { type Network, networkFrom } from "../shared/network.js";
import { type Environment, isSet, tokenSchema, urlSchema, variablesOf } from "../shared/settings.js";

export interface GitHubAccess {
  token: string;
  serverUrl: string;
  apiUrl: string;
  graphqlUrl: string;
  /** The variable that `apiUrl` follows from. */
  variable: string;
  network: Network;
  /** Writes are kept seconds apart, as GitHub asks. An Enterprise Server may have no such limit. */
  paced: boolean;
}

export interface GitHubSettings extends GitHubAccess {
  owner: string;
  repo: string;
}

const PUBLIC_SERVER = "https://github.com";
const PUBLIC_API = "https://api.github.com";
const TOKEN_ADVICE = "must be set to a token that can read the repository and write to its pull requests";
const REPOSITORY_ADVICE = "must be set to OWNER/NAME";

const url = urlSchema.optional();

const ACCESS = {
  GITHUB_TOKEN: tokenSchema(TOKEN_ADVICE),
  GITHUB_SERVER_URL: url,
  GITHUB_API_URL: url,
  GITHUB_GRAPHQL_URL: url,
  CODEGLOSS_PACE_WRITES: z.stringbool("must be true or false").default(true),
};

const REPOSITORY = {
  GITHUB_REPOSITORY: z.string(REPOSITORY_ADVICE).regex(/^\w[\w.-]*\/(?!\.\.?$)[\w.-]+$/, REPOSITORY_ADVICE),
};

/** One of the server's and the API's URLs is enough, so that an Enterprise token never goes to github.com by default. */
export function githubAccessFrom(env: Environment): GitHubAccess {
  const data = variablesOf(ACCESS, env);
  const serverUrl = data.GITHUB_SERVER_URL ?? serverOf(data.GITHUB_API_URL ?? PUBLIC_API);
  const apiUrl = data.GITHUB_API_URL ?? apiOf(serverUrl);
  const graphqlUrl = data.GITHUB_GRAPHQL_URL ?? `${apiUrl.replace(/\/api\/v3$/, "/api")}/graphql`;
  return {
    token: data.GITHUB_TOKEN,
    serverUrl,
    apiUrl,
    graphqlUrl,
    variable: data.GITHUB_API_URL ? "GITHUB_API_URL" : "GITHUB_SERVER_URL",
    network: networkFrom(env, [serverUrl, apiUrl, graphqlUrl]),
    paced: data.CODEGLOSS_PACE_WRITES,
  };
}

export function githubSettingsFrom(env: Environment): GitHubSettings {
  // Together, so that one message names all that is missing.
  const [owner = "", repo = ""] = variablesOf({ ...ACCESS, ...REPOSITORY }, env).GITHUB_REPOSITORY.split("/");
  return { ...githubAccessFrom(env), owner, repo };
}

/** Whether the operator has begun to set up a GitHub App. */
export function hasApp(env: Environment): boolean {
  return ["APP_ID", "PRIVATE_KEY", "PRIVATE_KEY_PATH"].some((name) => isSet(env, name));
}

function serverOf(apiUrl: string): string {
  return apiUrl.endsWith("/api/v3") ? apiUrl.slice(0, -"/api/v3".length) : apiUrl.replace("://api.", "://");
}

function apiOf(serverUrl: string): string {
  const hosted = serverUrl === PUBLIC_SERVER || serverUrl.endsWith(".ghe.com");
  return hosted ? serverUrl.replace("://", "://api.") : `${serverUrl}/api/v3`;
}
