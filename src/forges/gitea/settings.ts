import { z } from "zod";
import { networkFrom } from "../shared/network.js";
import { type Access, type Environment, pathSchema, tokenSchema, urlSchema, variablesOf } from "../shared/settings.js";

const ACCESS = {
  GITEA_URL: z.string("must be set to the address of the Gitea or Forgejo server").pipe(urlSchema),
  GITEA_TOKEN: tokenSchema("must be set to a token with the scopes write:repository, write:issue and read:user"),
};

export function giteaAccessFrom(env: Environment): Access {
  const given = variablesOf(ACCESS, env);
  const url = given.GITEA_URL.replace(/\/api\/v1$/, "");
  return { name: "Gitea", url, token: given.GITEA_TOKEN, network: networkFrom(env, [url]) };
}

export function giteaRepositoryFrom(env: Environment): string {
  return variablesOf({ GITEA_REPOSITORY: pathSchema("must be set to OWNER/NAME") }, env).GITEA_REPOSITORY;
}
