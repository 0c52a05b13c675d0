import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "@jest/globals";
import MarkdownIt from "markdown-it";
import { packagePath } from "../../src/package-files.js";

const read = (path) => readFileSync(packagePath(path), "utf8");
const parse = (markdown) => new MarkdownIt({ html: true }).parse(markdown, {});

// Links are checked against git's list, since a forge shows neither built files nor a name in the wrong letter case.
const tracked = execFileSync("git", ["ls-files", "-z"], { cwd: packagePath("."), encoding: "utf8" })
  .split("\0")
  .filter(Boolean);

/** The anchors that GitHub gives the headings. A heading that repeats gets a number. */
function anchorsOf(markdown) {
  const tokens = parse(markdown);
  const slugs = tokens
    .filter((_, index) => tokens[index - 1]?.type === "heading_open")
    .map(({ children }) => children.map(({ content }) => content).join(""))
    .map((text) =>
      text
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, "")
        .replaceAll(" ", "-"),
    );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

function relativeLinksOf(markdown) {
  return parse(markdown)
    .flatMap(({ children }) => children ?? [])
    .map((token) => token.attrGet("href") ?? token.attrGet("src"))
    .filter((link) => link !== null && !/^([a-z][a-z\d+.-]*:|\/\/)/i.test(link));
}

function leadsSomewhere(link, page) {
  const [path, anchor] = link.split("#").map(decodeURIComponent);
  const target = path ? posix.join(posix.dirname(page), path).replace(/\/$/, "") : page;
  if (!tracked.includes(target)) return target === "." || tracked.some((file) => file.startsWith(`${target}/`));
  return !anchor || !target.endsWith(".md") || anchorsOf(read(target)).includes(anchor);
}

const deadLinks = (markdown, page) => relativeLinksOf(markdown).filter((link) => !leadsSomewhere(link, page));

test.each(tracked.filter((path) => path.endsWith(".md") && !path.startsWith("fixtures/")))(
  "every relative link and anchor in %s leads somewhere",
  (page) => {
    expect(deadLinks(read(page), page)).toEqual([]);
  },
);

test("every page that the code, the Action and the templates name exists", () => {
  const mentions = tracked
    .filter((path) => /^(src\/|action\/|templates\/|action\.yml$|compose\.yml$)/.test(path))
    .flatMap((path) => (read(path).match(/\bdocs\/[\w/-]+\.md(#[\w-]+)?/g) ?? []).map((link) => ({ path, link })));
  expect(mentions.length).toBeGreaterThan(0);
  expect(mentions.filter(({ link }) => !leadsSomewhere(link, "README.md"))).toEqual([]);
});

test("a missing page, picture or heading is found, and code and addresses are passed over", () => {
  const markdown = `[a](gone.md) ![b](gone.png) [c](../README.md#gone) [d](#gone)
    [e](../README.md#codegloss) [f](../src/) [g](https://example.org/gone) \`[h](code.md)\``;
  expect(deadLinks(markdown, "docs/review.md")).toEqual(["gone.md", "gone.png", "../README.md#gone", "#gone"]);
});
