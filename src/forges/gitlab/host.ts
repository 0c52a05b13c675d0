import { createHmac } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { z } from "zod";
import { BadSignature, type Host } from "../host.js";
import { type Environment, isSet, variablesOf } from "../shared/settings.js";
import { deliveryOf, isSameSecret, SECRET_ADVICE } from "../shared/webhook.js";
import { findAccount, gitlabConnection } from "./connection.js";
import { readEvent } from "./event.js";
import { gitlabAccessFrom } from "./settings.js";

const SIGNING = "whsec_";
const MOST_SKEW_SECONDS = 5 * 60;

const secretSchema = z
  .string(SECRET_ADVICE)
  .refine(
    (secret) => !secret.startsWith(SIGNING) || /^[A-Za-z0-9+/]{16,}={0,2}$/.test(secret.slice(SIGNING.length)),
    `starts with ${SIGNING} but is not a whole signing token. Copy it again from the webhook's settings`,
  );

/** Null unless GITLAB_TOKEN is set. */
export function gitlabHost(env: Environment): Host | null {
  if (!isSet(env, "GITLAB_TOKEN")) return null;
  const access = gitlabAccessFrom(env);
  const secret = variablesOf({ GITLAB_WEBHOOK_SECRET: secretSchema }, env).GITLAB_WEBHOOK_SECRET;
  return {
    read(headers, body) {
      if (secret.startsWith(SIGNING)) checkSignature(headers, body, secret);
      else if (!isSameSecret(headers["x-gitlab-token"], secret)) {
        throw new BadSignature("The webhook's secret token is not GITLAB_WEBHOOK_SECRET.");
      }
      // Not X-Gitlab-Event-UUID, which an event shares with those that it causes.
      const id = headers["webhook-id"] || headers["idempotency-key"];
      return deliveryOf(body, readEvent, id ? String(id) : undefined);
    },
    connect: (repository, note) => gitlabConnection(access, repository, note),
    check: (note) => findAccount(access, note),
  };
}

/** As Standard Webhooks has it: the header may list several signatures, and the time is signed against replays. */
function checkSignature(headers: IncomingHttpHeaders, body: Buffer, secret: string): void {
  const { "webhook-id": id, "webhook-timestamp": time, "webhook-signature": signatures = "" } = headers;
  const key = Buffer.from(secret.slice(SIGNING.length), "base64");
  const wanted = `v1,${createHmac("sha256", key).update(`${id}.${time}.`).update(body).digest("base64")}`;
  const given = String(signatures).split(" ");
  if (!given.some((signature) => isSameSecret(signature, wanted))) {
    throw new BadSignature("The webhook is not signed with GITLAB_WEBHOOK_SECRET.");
  }
  if (!(Math.abs(Date.now() / 1000 - Number(time)) <= MOST_SKEW_SECONDS)) {
    throw new BadSignature("The webhook was signed over five minutes from now. Check both machines' clocks.");
  }
}
