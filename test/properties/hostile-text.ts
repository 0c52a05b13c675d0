import fc from "fast-check";

const SYNTAX = [
  ..."`*_~[]()<>|\\#@!$&%:/-+=.\"'{};^ \t\n\r",
  ...["``", "```", "~~~", "**", "\\|", "\\`", "---", "1. ", "    ", "\n\n", "\r\n", "`".repeat(81), "`".repeat(256)],
  ...["@someone", "@lab/team", "#12", "!3", "GH-4", "~label", "%1", "&5", ":tada:", "fixes #1", "$x$", "[^1]", "[ ] "],
  ...["https://example.org/x", "www.example.org", "me@example.org", "[a](b)", "![a](b)", "[a]: b", "&amp;", "&#64;"],
  ...["<img src=x>", "</details>", "<!--", "-->", "<br>", "<script>", "<!-- codegloss:summary v1 {} -->"],
  ...[
    "/merge",
    "\n/approve",
    "\r/close",
    "::",
    "::error::",
    " ::add-mask::",
    "##[",
    "##[error]",
    "##vso[task.complete]",
  ],
  ...["%%{init:{}}%%", '"]', "end", "direction LR", "click n0", "#35;", "style "],
  ...["\0", "\u001b[2J", "\u009b31m", "\u0085", "\u00a0", "\u3000", "\u2028", "\u202e", "\u2066", "\u2060", "\ufeff"],
  ...["\ud83d", "\ude00", "😀", "é", "word", "7"],
];

/** Runs of all that Markdown, a forge, Mermaid, a terminal or a CI runner gives a meaning to. */
export const hostileText = fc.array(fc.constantFrom(...SYNTAX), { maxLength: 8 }).map((parts) => parts.join(""));

/** FUZZ multiplies the runs, and SEED gives others. */
export function runs(count) {
  return { seed: Number(process.env.SEED ?? 1), numRuns: count * Number(process.env.FUZZ ?? 1) };
}
