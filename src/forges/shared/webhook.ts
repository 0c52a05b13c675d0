import { createHash, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import { BadPayload, type Delivery, type ForgeEvent, type Repository } from "../host.js";

/** What a payload says. One that is of no interest may name no repository. */
export type Reading = { repository: Repository; event: ForgeEvent } | { ignored: string };

export const SECRET_ADVICE = "must be set to the webhook's secret, or anyone could start a job";

/** Takes the same time wherever they differ, and whatever their lengths. */
export function isSameSecret(given: unknown, wanted: string): boolean {
  const hash = (text: string): Buffer => createHash("sha256").update(text).digest();
  return typeof given === "string" && timingSafeEqual(hash(given), hash(wanted));
}

/** Reads a body whose signature has been checked. With no `id` from the forge, the body itself tells a repeat. */
export function deliveryOf(
  body: Buffer,
  read: (payload: unknown) => Reading,
  id = createHash("sha256").update(body).digest("hex"),
): Delivery | { ignored: string } {
  try {
    const reading = read(JSON.parse(body.toString()));
    if ("ignored" in reading) return reading;
    const { repository, event } = reading;
    return event.kind === "ignored" ? { ignored: event.reason } : { id, repository, event };
  } catch (error) {
    if (error instanceof SyntaxError) throw new BadPayload("The webhook's body is not JSON.");
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    if (issue) throw new BadPayload(`The webhook's body cannot be read (${issue.path.join(".")}: ${issue.message}).`);
    throw error;
  }
}
