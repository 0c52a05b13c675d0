import { z } from "zod";
import {
  type Access,
  caSchema,
  type Environment,
  pathSchema,
  tokenSchema,
  urlSchema,
  variablesOf,
} from "../shared/settings.js";

const ACCESS = {
  GITEA_URL: z.string("must be set to the address of the Gitea or Forgejo server").pipe(urlSchema),
  GITEA_TOKEN: tokenSchema("must be set to a token with the scopes write:repository, write:issue and read:user"),
  NODE_EXTRA_CA_CERTS: caSchema,
};

export function giteaAccessFrom(env: Environment): Access {
  const given = variablesOf(ACCESS, env);
  return {
    name: "Gitea",
    url: given.GITEA_URL.replace(/\/api\/v1$/, ""),
    token: given.GITEA_TOKEN,
    extraCa: given.NODE_EXTRA_CA_CERTS,
  };
}

export function giteaRepositoryFrom(env: Environment): string {
  return variablesOf({ GITEA_REPOSITORY: pathSchema("must be set to OWNER/NAME") }, env).GITEA_REPOSITORY;
}
