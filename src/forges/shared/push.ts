import { z } from "zod";
import { type Push, SIDE_BRANCHES } from "../forge.js";
import { DOCS_BRANCH } from "../proposals.js";

const NO_COMMIT = /^0+$/;
const BRANCHES = "refs/heads/";

export const commitSchema = z.string().regex(/^[0-9a-f]{40}$/);

/** Every forge tells a push with these fields. */
export const refUpdateSchema = z.object({ ref: z.string(), before: commitSchema, after: commitSchema });

export function pushEventOf(
  { ref, before, after }: z.infer<typeof refUpdateSchema>,
  defaultBranch: string,
): { kind: "push"; push: Push } | { kind: "ignored"; reason: string } {
  if (!ref.startsWith(BRANCHES)) return { kind: "ignored", reason: "A tag changes no code." };
  if (NO_COMMIT.test(after)) return { kind: "ignored", reason: "The push deleted its branch." };
  const branch = ref.slice(BRANCHES.length);
  if (branch.startsWith(SIDE_BRANCHES)) {
    return { kind: "ignored", reason: "The branch holds tests that codegloss offers." };
  }
  if (branch === DOCS_BRANCH)
    return { kind: "ignored", reason: "The branch holds documentation that codegloss offers." };
  return { kind: "push", push: { branch, before: NO_COMMIT.test(before) ? null : before, after, defaultBranch } };
}
