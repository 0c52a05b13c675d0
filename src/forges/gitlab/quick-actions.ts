const WORD_JOINER = "\u2060";

/**
 * GitLab runs a line such as `/merge` with the token's rights, in a new note or an edited one. Its versions disagree
 * on which blocks are exempt, so no line at all starts with a slash. It drops carriage returns before it looks.
 */
export function disarm(body: string): string {
  return body
    .replaceAll("\r", "")
    .trim()
    .replace(/(?<=^|\n)(?=\u2060*\/)/g, WORD_JOINER);
}

/** The text that `disarm` was given, so that a posted note compares equal to the one that is wanted. */
export function asWritten(posted: string): string {
  return posted.replace(/(?<=^|\n)\u2060(?=\u2060*\/)/g, "");
}
