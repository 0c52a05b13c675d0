import { z } from "zod";
import { UsageError } from "../../errors.js";
import type { Push } from "../forge.js";
import { networkFrom } from "../shared/network.js";
import { pushEventOf, refUpdateSchema } from "../shared/push.js";
import { type Access, type Environment, tokenSchema, urlSchema, variablesOf } from "../shared/settings.js";

const PUBLIC_SERVER = "https://gitlab.com";
const PROJECT_ADVICE = "must be set to the project's path or number, such as lab/team/survey, outside a pipeline";

const serverSchema = urlSchema.transform((url) => url.replace(/\/api\/v4$/, "")).optional();

const ACCESS = {
  GITLAB_URL: serverSchema,
  CI_SERVER_URL: urlSchema.optional(),
  CI_API_V4_URL: serverSchema,
  GITLAB_TOKEN: tokenSchema("must be set to a token with the api scope. A job's own token cannot comment"),
};

/** A pipeline's own server comes before the default, so that a self-managed host's token never goes to gitlab.com. */
export function gitlabAccessFrom(env: Environment): Access {
  const given = variablesOf(ACCESS, env);
  // GitLab answers it with a 401, as if it had expired.
  if (given.GITLAB_TOKEN === env.CI_JOB_TOKEN || given.GITLAB_TOKEN.startsWith("glcbt-")) {
    throw new UsageError(
      "GITLAB_TOKEN is a job's own token, which cannot comment. Make an access token with the api scope.",
    );
  }
  const url = given.GITLAB_URL ?? given.CI_SERVER_URL ?? given.CI_API_V4_URL ?? PUBLIC_SERVER;
  return { name: "GitLab", url, token: given.GITLAB_TOKEN, network: networkFrom(env, [url]) };
}

const PLACE = {
  GITLAB_PROJECT: z.string(PROJECT_ADVICE).regex(/^\w[\w./-]*$/, PROJECT_ADVICE),
  CI_MERGE_REQUEST_IID: z
    .string()
    .regex(/^[1-9]\d*$/, "must be a whole number")
    .transform(Number)
    .optional(),
};

/** The project, by path or number, and the merge request if this is its pipeline. */
export function gitlabPlaceFrom(env: Environment): { project: string; number: number | undefined } {
  // In a fork's pipeline, CI_PROJECT_ID is the fork's.
  const project = env.GITLAB_PROJECT || env.CI_MERGE_REQUEST_PROJECT_ID || env.CI_PROJECT_ID;
  const given = variablesOf(PLACE, { ...env, GITLAB_PROJECT: project });
  return { project: given.GITLAB_PROJECT, number: given.CI_MERGE_REQUEST_IID };
}

/** The push that started this pipeline, if one did. */
export function pipelinePush(env: Environment): Push | undefined {
  const { CI_COMMIT_BRANCH: branch, CI_COMMIT_BEFORE_SHA: before, CI_COMMIT_SHA: after, CI_DEFAULT_BRANCH } = env;
  const update = refUpdateSchema.safeParse({ ref: `refs/heads/${branch}`, before, after }).data;
  if (env.CI_PIPELINE_SOURCE !== "push" || !branch || !update || !CI_DEFAULT_BRANCH) return undefined;
  const event = pushEventOf(update, CI_DEFAULT_BRANCH);
  return event.kind === "push" ? event.push : undefined;
}
