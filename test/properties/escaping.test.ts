import { expect, test } from "@jest/globals";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { asWritten, disarm } from "../../src/forges/gitlab/quick-actions.js";
import { isVerbatim, logLine, mermaidText, printableJson, prose } from "../../src/render/escape.js";
import { renderFeeds } from "../../src/render/guide/diagram.js";
import { renderSuggestion } from "../../src/render/offers.js";
import { renderSegmentsMarkdown, renderSegmentsMermaid } from "../../src/render/stage-map.js";
import { hostileText, runs } from "./hostile-text.js";
import { FORGE, inputsWith, markdownOf, plainTextOf } from "./renderings.js";

const markdown = new MarkdownIt({ html: true, linkify: true });
// As on GitHub, a bare domain is no link.
markdown.linkify.set({ fuzzyLink: false });

/** A renderer leaves out a field that is blank, so this is never that. */
const filled = fc.tuple(hostileText, hostileText).map((sides) => sides.join("Q"));

/** Control characters, those that reorder text, and half a character, which a forge would store as another. */
const UNSHOWN = /(?!\n)[\p{Cc}\p{Cs}\u2028-\u202E\u2066-\u2069]/u;
/** GitHub's runner trims a line of any space before it looks for `::`. Azure's looks for `##vso[`. */
const WORKFLOW_COMMAND = /^[^\S\n]*::|##\w*\[/m;
const REFERENCE = /@[\w"]|[#!%&$]\d|~\w|GH-\d|:\w+:|:\/\/|www\./i;

const tokensOf = (text) => markdown.parse(text, {}).flatMap((token) => [token, ...(token.children ?? [])]);

/** The markup of a document, without its words. A comment counts only if it is closed once, at its end. */
function structureOf(tokens) {
  return tokens
    .filter(({ type }) => type !== "text" && type !== "code_inline")
    .map(({ type, info, content }) =>
      type.startsWith("html") ? content.replace(/^<!--(?:(?!--!?>).)*-->\n?$/s, "comment") : `${type} ${info}`,
    );
}

/** The names of the outputs that match, each with the match in its setting. */
function found(pattern, outputs) {
  return Object.entries<string>(outputs).flatMap(([name, output]) => {
    const at = output.search(pattern);
    return at < 0 ? [] : [[name, output.slice(Math.max(0, at - 30), at + 30)]];
  });
}

test("Markdown has the same markup for any text as for plain letters, and no link, mention or command", () => {
  const holds = (text) => {
    const [outputs, plain] = [text, text.replace(/[^\r\n]/g, "x")].map((one) => markdownOf(inputsWith(one)));
    for (const [name, output] of Object.entries(outputs)) {
      const tokens = tokensOf(output);
      expect([name, ...structureOf(tokens)].join("\n")).toBe([name, ...structureOf(tokensOf(plain[name]))].join("\n"));
      const words = tokens.flatMap(({ type, content }) => (type === "text" ? content : [])).join("\n");
      expect(found(REFERENCE, { [name]: words })).toEqual([]);
      const addresses = tokens.flatMap((token) => token.attrGet("href") ?? []);
      expect(addresses.filter((address) => !new URL(address, FORGE).href.startsWith(FORGE))).toEqual([]);
      // GitHub's parser takes no longer delimiter for a code span, and ends any fence at 255.
      const tooLong = ({ type, markup }) => markup.length > ({ code_inline: 80, fence: 255 }[type] ?? Infinity);
      expect(tokens.filter(tooLong).length).toBe(0);
    }
    for (const pattern of [UNSHOWN, WORKFLOW_COMMAND, /^\//m]) expect(found(pattern, outputs)).toEqual([]);
  };
  fc.assert(fc.property(filled, holds), runs(25));
});

test("one line of prose is one paragraph of text and code spans, and reads as it was written", () => {
  const letters = (text) => text.replace(/[\s`\u200B\uFFFD\p{Cc}\p{Cs}\u2028-\u202E\u2066-\u2069]/gu, "");
  const holds = (text) => {
    const tokens = tokensOf(prose(text));
    expect(structureOf(tokens)).toEqual(["paragraph_open ", "inline ", "paragraph_close "]);
    const { children } = tokens[1];
    expect(letters(children.map(({ content }) => content).join(""))).toBe(letters(text));
    expect(children.filter(({ type, content }) => type === "text" && REFERENCE.test(content))).toEqual([]);
  };
  fc.assert(fc.property(filled, holds), runs(1000));
});

test("a terminal, a log and an annotation get no control sequence but our colours, and no workflow command", () => {
  const terminal = fc.record({ colour: fc.boolean(), width: fc.integer({ min: 20, max: 40 }) });
  const holds = (text, terminal) => {
    const inputs = inputsWith(text);
    const outputs = { ...plainTextOf(inputs, terminal), log: logLine(text), json: printableJson(inputs.docs) };
    // biome-ignore lint/suspicious/noControlCharactersInRegex: the start of a colour
    const colours = /\u001b\[(1|2|22|3\d|90)m/g;
    const shown = Object.entries(outputs).map(([name, output]) => [
      name,
      terminal.colour ? output.replace(colours, "") : output,
    ]);
    expect(found(UNSHOWN, Object.fromEntries(shown))).toEqual([]);
    expect(found(WORKFLOW_COMMAND, outputs)).toEqual([]);
    expect([outputs.log.includes("\n"), JSON.parse(outputs.json).warnings]).toEqual([false, [text]]);
  };
  const wrapsBeforeCommand = [`${"x".repeat(20)} \u00a0::error::`, { colour: false, width: 20 }] as any;
  fc.assert(fc.property(hostileText, terminal, holds), { ...runs(30), examples: [wrapsBeforeCommand] });
});

test("a Mermaid label holds only letters, plain punctuation and codes, and no statement", () => {
  const holds = (text) => {
    const label = mermaidText(text);
    expect(label).toMatch(/^([\p{L}\d ./_,-]|#\d+;)*$/u);
    // Mermaid's lexer takes any line that holds this for the statement, even inside quotes.
    expect(label).not.toMatch(/direction\s+(TB|TD|BT|RL|LR)/);
  };
  fc.assert(fc.property(hostileText, holds), runs(500));
});

test("every diagram is made of our own statements, with all other text in labels", () => {
  const LABEL = /"(?:[\p{L}\d ./_,…–-]|#\d+;|<br>)*"|^ *%% (?:[\p{L}\d ./_,-]|#\d+;)*$/gmu;
  const statementsWith = (text) => {
    const inputs = inputsWith(text);
    const { segmented, guide } = inputs;
    const diagrams = [
      renderSegmentsMermaid(segmented),
      renderSegmentsMarkdown(segmented),
      renderFeeds(guide.feeds),
    ].map((output) => /^flowchart.*(\n {2}.*)*/m.exec(output)[0]);
    // Nodes are numbered by their paths' order.
    return diagrams.map((diagram) => diagram.replace(LABEL, "").replace(/\bn\d/g, "n"));
  };
  const plain = statementsWith("x");
  expect(plain).toEqual(Array(3).fill(expect.stringContaining("-->")));
  fc.assert(
    fc.property(filled, (text) => expect(statementsWith(text)).toEqual(plain)),
    runs(100),
  );
});

test("code is offered as a suggestion only if it comes through byte for byte", () => {
  const holds = (lines) => {
    const text = lines.join("\n");
    fc.pre(isVerbatim(text));
    const body = renderSuggestion("Lead.", lines, "suggestion");
    const [, , , fence, ...rest] = markdown.parse(Buffer.from(disarm(body)).toString(), {});
    expect([fence.info, fence.content, rest]).toEqual(["suggestion", `${text}\n`, []]);
    expect(fence.markup.length).toBeLessThanOrEqual(255);
  };
  fc.assert(fc.property(fc.array(hostileText, { minLength: 1, maxLength: 2 }), holds), runs(300));
});

test("no line of a note on GitLab starts a quick action, and the note reads back as it was written", () => {
  const holds = (body) => {
    expect(disarm(body).replaceAll("\r", "").trim()).not.toMatch(/(^|\n)\//);
    expect(asWritten(disarm(body))).toBe(body.replaceAll("\r", "").trim());
  };
  fc.assert(fc.property(hostileText, holds), runs(500));
});
