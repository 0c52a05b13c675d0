import { UsageError } from "../errors.js";
import { ForgeDenied, type Note } from "../forges/forge.js";
import { giteaConnection } from "../forges/gitea/connection.js";
import { giteaAccessFrom, giteaRepositoryFrom } from "../forges/gitea/settings.js";
import { githubConnection } from "../forges/github/connection.js";
import { workflowEvent } from "../forges/github/event.js";
import { githubSettingsFrom } from "../forges/github/settings.js";
import { findProject, gitlabConnection } from "../forges/gitlab/connection.js";
import { gitlabAccessFrom, gitlabPlaceFrom } from "../forges/gitlab/settings.js";
import type { Connection } from "../forges/host.js";
import { retrying } from "../forges/retry.js";
import { type Environment, isSet } from "../forges/shared/settings.js";

/** The request that `--post` reviews, and its forge's words for messages. */
export interface Target {
  connection: Connection;
  number: number;
  noun: "Pull request" | "Merge request";
  name: string;
  /** The token's variable, and what it needs in order to comment. */
  token: string;
  needs: string;
}

type Opener = (env: Environment, number: number | undefined, note: Note) => Promise<Omit<Target, "token">>;

function lacking(advice: string): never {
  throw new UsageError(`--post needs ${advice}.`);
}

function numberInEvent(env: Environment): number {
  const event = workflowEvent(env);
  if (event.kind === "request") return event.number;
  return lacking("a pull request. Give --pr NUMBER, or set GITHUB_EVENT_PATH to its event");
}

const onGitHub: Opener = async (env, given, note) => {
  const github = githubSettingsFrom(env);
  const number = given ?? numberInEvent(env);
  const name = `${github.owner}/${github.repo}#${number}`;
  const connection = githubConnection(github, note);
  return { connection, number, noun: "Pull request", name, needs: "write access to pull requests" };
};

const onGitLab: Opener = async (env, given, note) => {
  const access = gitlabAccessFrom(env);
  const place = gitlabPlaceFrom(env);
  const number = given ?? place.number ?? lacking("a merge request. Give --pr NUMBER, or run in its pipeline");
  const project = await retrying(() => findProject(access, place.project, note)).catch((error: unknown) => {
    if (!(error instanceof ForgeDenied)) throw error;
    throw new UsageError(`Project ${place.project} does not exist on ${access.url}, or GITLAB_TOKEN may not read it.`);
  });
  const connection = gitlabConnection(access, project, note);
  return { connection, number, noun: "Merge request", name: `${project.path}!${number}`, needs: "the api scope" };
};

const onGitea: Opener = async (env, given, note) => {
  const access = giteaAccessFrom(env);
  const repository = giteaRepositoryFrom(env);
  const number = given ?? lacking("a pull request. Give --pr NUMBER");
  const connection = giteaConnection(access, repository, note);
  const needs = "the scopes write:repository, write:issue and read:user";
  return { connection, number, noun: "Pull request", name: `${repository}#${number}`, needs };
};

const GITHUB = { token: "GITHUB_TOKEN", places: ["GITHUB_REPOSITORY"], open: onGitHub };

/** Gitea comes first, since its Actions set GitHub's variables too. */
const FORGES = [
  { token: "GITEA_TOKEN", places: ["GITEA_REPOSITORY"], open: onGitea },
  GITHUB,
  { token: "GITLAB_TOKEN", places: ["GITLAB_PROJECT", "CI_MERGE_REQUEST_PROJECT_ID", "CI_PROJECT_ID"], open: onGitLab },
];

/** The first forge with a token and a repository. Failing that, one with either, which then says what it lacks. */
export async function targetOf(env: Environment, number: number | undefined, note: Note): Promise<Target> {
  const hasToken = ({ token }: typeof GITHUB): boolean => isSet(env, token);
  const placed = FORGES.filter(({ places }) => places.some((name) => isSet(env, name)));
  const { token, open } = placed.find(hasToken) ?? placed[0] ?? FORGES.find(hasToken) ?? GITHUB;
  return { ...(await open(env, number, note)), token };
}
