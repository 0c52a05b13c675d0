import { messageOf } from "../errors.js";

/** The innermost reason for a failure, as one short line that is fit to post: no path and no URL. */
export function causeOf(error: unknown): string {
  const { cause, code } = (error ?? {}) as { cause?: unknown; code?: unknown };
  if (cause) return causeOf(cause);
  if (typeof code === "string") return code;
  return messageOf(error)
    .replace(/\w+:\/\/\S+|(?<![\w.])([A-Za-z]:\\|\/)[^\s"']+/g, "…")
    .replace(/\s+/g, " ")
    .slice(0, 200)
    .replace(/[\s.]+$/, "");
}
