import { createHmac } from "node:crypto";
import { z } from "zod";
import { BadSignature, type Host } from "../host.js";
import { type Environment, isSet, variablesOf } from "../shared/settings.js";
import { deliveryOf, isSameSecret, SECRET_ADVICE } from "../shared/webhook.js";
import { findAccount, giteaConnection } from "./connection.js";
import { readEvent } from "./event.js";
import { giteaAccessFrom } from "./settings.js";

/** For Gitea and Forgejo. Null unless GITEA_TOKEN is set. */
export function giteaHost(env: Environment): Host | null {
  if (!isSet(env, "GITEA_TOKEN")) return null;
  const access = giteaAccessFrom(env);
  const secret = variablesOf({ GITEA_WEBHOOK_SECRET: z.string(SECRET_ADVICE) }, env).GITEA_WEBHOOK_SECRET;
  return {
    read(headers, body) {
      const header = (name: string): unknown => headers[`x-forgejo-${name}`] ?? headers[`x-gitea-${name}`];
      if (!isSameSecret(header("signature"), createHmac("sha256", secret).update(body).digest("hex"))) {
        throw new BadSignature("The webhook is not JSON signed with GITEA_WEBHOOK_SECRET.");
      }
      // The delivery's own id is left aside, since a replay gets a new one.
      return deliveryOf(body, (payload) => readEvent(String(header("event") ?? "nameless"), payload));
    },
    connect: (repository, note) => giteaConnection(access, repository.path, note),
    check: (note) => findAccount(access, note),
  };
}
