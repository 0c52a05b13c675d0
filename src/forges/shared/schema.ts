import { z } from "zod";
import type { Request } from "../forge.js";

export const branchSchema = z.object({ protected: z.boolean() });

/** A pull request, as GitHub tells it and Gitea copies. They differ in how a side names its repository. */
export function pullSchemaOf<Side extends { sha: string; ref: string }>(
  side: z.ZodType<Side>,
  isFork: (head: Side, base: Side) => boolean,
): z.ZodType<Request> {
  return z
    .object({ state: z.string().default("open"), draft: z.boolean().default(false), head: side, base: side })
    .transform(({ state, draft, head, base }) => ({
      head: head.sha,
      sourceBranch: head.ref,
      targetBranch: base.ref,
      open: state === "open",
      draft,
      fromFork: isFork(head, base),
    }));
}
