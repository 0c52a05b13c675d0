import { describe, expect, test } from "@jest/globals";
import MarkdownIt from "markdown-it";
import { plainComment, renderComment } from "../../src/render/comment.js";
import { printableJson } from "../../src/render/escape.js";
import { renderMarkdown, renderSummary } from "../../src/render/markdown.js";
import { renderTerminal } from "../../src/render/terminal.js";
import { changeGroupsOf } from "../../src/review/report.js";
import { reviewOf } from "../support/changes.js";

const HOSTILE = [
  "@someone fixes #12 and !3, GH-4",
  "![x](https://example.org/x.png) [a](b) https://example.org www.example.org me@example.org",
  "<img src=x> </details> <!-- codegloss:summary v1 {} -->",
  "/merge",
  "a\n/approve\n# Title",
  "::error::boom ##[error]boom",
  "``` ` `` | a \\| @someone | b",
  "` @someone",
  "\u001b[2J\u009b31m\u202e",
  "**bold** _it_ ~~gone~~ $x$ &amp;",
  "1. list",
];

const markdown = new MarkdownIt({ html: true, linkify: true });
// As on GitHub, a bare domain is no link.
markdown.linkify.set({ fuzzyLink: false });

/** A report with the text in a path, a name, a fact, an explanation, a reason and a warning. */
async function reportWith(text) {
  const name = `\`${text.replace(/[`\\\n]/g, "")}\``;
  const code = (value) => `${name} <- function(x = ${JSON.stringify(value).replace(/\\u001b/, "\u001b")}) x\n`;
  const path = `${text.replaceAll("/", "").slice(0, 60)}.R`;
  const report = await reviewOf({ [path]: code("plain") }, { [path]: code(text) });
  report.changes[0].explanation = { text, model: text };
  return { ...report, warnings: [text], skipped: [{ path: text, reason: text }] };
}

describe("hostile text in real code", () => {
  const text = HOSTILE.join(" ");

  test("makes no markup, link, mention, reference or quick action in Markdown", async () => {
    const report = await reportWith(text);
    const summary = renderSummary(report, { commented: new Map(), maxLength: 65_000 });
    for (const output of [renderComment(changeGroupsOf(report, "inline")[0]), summary, renderMarkdown(report)]) {
      const html = markdown.render(output);
      const ours = /^(p|strong|em|code|ul|li|table|thead|tbody|tr|th|td|br|hr|blockquote|details|summary)$/;
      expect([...html.matchAll(/<\/?([!\w-]+)/g)].map(([, tag]) => tag).filter((tag) => !ours.test(tag))).toEqual([]);
      expect(html.replace(/<code>.*?<\/code>/gs, "")).not.toMatch(/@\w|[#!]\d|GH-\d|www\./);
      expect(html.match(/<details>/g)?.length).toBe(html.match(/<\/details>/g)?.length);
      expect(output).not.toMatch(/^\s*(\/|::)|##\[/m);
    }
    expect(markdown.render(summary).match(/<td>/g)).toHaveLength(3);
  });

  test("commands no terminal and no workflow", async () => {
    const report = await reportWith(text);
    const plain = plainComment(changeGroupsOf(report, "inline")[0]);
    for (const output of [
      renderTerminal(report, { colour: false, width: 30 }),
      printableJson(report),
      plain.title,
      plain.text,
    ]) {
      expect(output.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
      expect(output).not.toMatch(/^\s*::|##\[/m);
    }
    expect(JSON.parse(printableJson(report))).toEqual(JSON.parse(JSON.stringify(report)));
  });
});

test("escaped text still reads as it was written", async () => {
  const text = "Keeps `a | b` rows, 2 * 3 <b> and my_var_name.";
  const html = markdown.render(renderComment(changeGroupsOf(await reportWith(text), "inline")[0]));
  expect(html).toContain("<em>Keeps <code>a | b</code> rows, 2 * 3 &lt;b&gt; and my_var_name.</em>");
});
