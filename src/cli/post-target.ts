import { UsageError } from "../errors.js";
import { ForgeDenied, type Note, type Push } from "../forges/forge.js";
import { giteaConnection } from "../forges/gitea/connection.js";
import { giteaAccessFrom, giteaRepositoryFrom } from "../forges/gitea/settings.js";
import { githubConnection } from "../forges/github/connection.js";
import { workflowEvent } from "../forges/github/event.js";
import { githubSettingsFrom } from "../forges/github/settings.js";
import { findProject, gitlabConnection } from "../forges/gitlab/connection.js";
import { gitlabAccessFrom, gitlabPlaceFrom, pipelinePush } from "../forges/gitlab/settings.js";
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

interface Kind extends Pick<Target, "noun" | "token" | "needs"> {
  /** The variables that can name a repository. */
  places: string[];
  /** Checks the variables at once, and calls the forge only when asked to. `prefix` goes before a request's number. */
  opener(env: Environment, note: Note): () => Promise<{ connection: Connection; prefix: string }>;
  /** The request and the push that started this CI job. */
  number(env: Environment): number;
  push(env: Environment): Push | undefined;
}

function lacking(advice: string): never {
  throw new UsageError(`--post needs ${advice}.`);
}

function workflowPush(env: Environment): Push | undefined {
  const event = env.GITHUB_EVENT_NAME === "push" ? workflowEvent(env) : undefined;
  return event?.kind === "push" ? event.push : undefined;
}

const GITHUB: Kind = {
  token: "GITHUB_TOKEN",
  places: ["GITHUB_REPOSITORY"],
  noun: "Pull request",
  needs: "write access to pull requests",
  opener(env, note) {
    const github = githubSettingsFrom(env);
    return async () => ({ connection: githubConnection(github, note), prefix: `${github.owner}/${github.repo}#` });
  },
  number(env) {
    const event = workflowEvent(env);
    if (event.kind === "request") return event.number;
    return lacking("a pull request. Give --pr NUMBER, or set GITHUB_EVENT_PATH to its event");
  },
  push: workflowPush,
};

const GITLAB: Kind = {
  token: "GITLAB_TOKEN",
  places: ["GITLAB_PROJECT", "CI_MERGE_REQUEST_PROJECT_ID", "CI_PROJECT_ID"],
  noun: "Merge request",
  needs: "the api scope",
  opener(env, note) {
    const access = gitlabAccessFrom(env);
    const named = gitlabPlaceFrom(env).project;
    return async () => {
      const project = await retrying(() => findProject(access, named, note)).catch((error: unknown) => {
        if (!(error instanceof ForgeDenied)) throw error;
        throw new UsageError(`Project ${named} does not exist on ${access.url}, or GITLAB_TOKEN may not read it.`);
      });
      return { connection: gitlabConnection(access, project, note), prefix: `${project.path}!` };
    };
  },
  number: (env) => gitlabPlaceFrom(env).number ?? lacking("a merge request. Give --pr NUMBER, or run in its pipeline"),
  push: pipelinePush,
};

const GITEA: Kind = {
  token: "GITEA_TOKEN",
  places: ["GITEA_REPOSITORY"],
  noun: "Pull request",
  needs: "the scopes write:repository, write:issue and read:user",
  opener(env, note) {
    const access = giteaAccessFrom(env);
    const repository = giteaRepositoryFrom(env);
    return async () => ({ connection: giteaConnection(access, repository, note), prefix: `${repository}#` });
  },
  number: () => lacking("a pull request. Give --pr NUMBER"),
  push: workflowPush,
};

/** Gitea comes first, since its Actions set GitHub's variables too. */
const FORGES = [GITEA, GITHUB, GITLAB];

/** The first forge with a token and a repository. Failing that, one with either, which then says what it lacks. */
function forgeIn(env: Environment): Kind {
  const hasToken = ({ token }: Kind): boolean => isSet(env, token);
  const placed = FORGES.filter(({ places }) => places.some((name) => isSet(env, name)));
  return placed.find(hasToken) ?? placed[0] ?? FORGES.find(hasToken) ?? GITHUB;
}

export async function targetOf(env: Environment, given: number | undefined, note: Note): Promise<Target> {
  const forge = forgeIn(env);
  const open = forge.opener(env, note);
  const number = given ?? forge.number(env);
  const { connection, prefix } = await open();
  return { connection, number, name: `${prefix}${number}`, noun: forge.noun, token: forge.token, needs: forge.needs };
}

/** With the push to its default branch that started this CI job, if one did. */
export async function repositoryOf(env: Environment, note: Note): Promise<{ connection: Connection; push?: Push }> {
  const forge = forgeIn(env);
  const { connection } = await forge.opener(env, note)();
  const push = forge.push(env);
  return { connection, push: push?.branch === push?.defaultBranch ? push : undefined };
}
