import { expect, test } from "@jest/globals";
import MarkdownIt from "markdown-it";
import { changeKey, hasMarker, readSummaryMarker, readThreadMarker, writeMarker } from "../../src/forges/marker.js";

const marker = { id: "a.R:f", base: "b", head: "h", topic: "t", facts: "f", layers: ["facts"], outcome: null };

test.each(["a --> b", "--!>", "<!-- x", "---", "line\nbreak\r\u2028", 'é "日" \\ 😀', "@name fixes #1", "\ud800"])(
  "the id %j stays inside one HTML comment and is read back",
  (id) => {
    const line = writeMarker("thread", { ...marker, id });
    expect(line.slice("<!--".length, -"-->".length)).not.toMatch(/--|[<>@#\n\r\u2028]/);
    expect(new MarkdownIt({ html: true }).render(`${line}\n**text**`)).toBe(`${line}\n<p><strong>text</strong></p>\n`);
    expect(readThreadMarker(`${line}\ntext`)).toEqual({ ...marker, id });
  },
);

test("the written form is stable, since posted comments outlive a release", () => {
  expect(changeKey({ id: "a", baseHash: "b", headHash: "c" })).toBe("fa1844c2988ad15ab7b49e0e");
  expect(writeMarker("thread", { id: "a>b" })).toBe('<!-- codegloss:thread v1 {"id":"a\\u003eb"} -->');
});

test("a later version is read for the fields that are known", () => {
  const later = { ...marker, layers: ["facts", "examples"], stages: [1] };
  expect(readThreadMarker(`<!-- codegloss:thread v9 ${JSON.stringify(later)} -->`)).toEqual({
    ...marker,
    layers: ["facts", "examples"],
  });
});

test("a summary whose data cannot be read is still the summary", () => {
  const empty = { base: "", head: "", refused: [], outcomes: {} };
  expect(readSummaryMarker("<!-- codegloss:summary v2 eJzT0yMAAGTv -->\ntext")).toEqual(empty);
  expect(readThreadMarker("<!-- codegloss:thread v2 eJzT0yMAAGTv -->\ntext")).toBeNull();
});

test.each([{ explanation: { text: "x".repeat(4001), model: "m" }, withheld: null }, { explanation: 3 }, "text"])(
  "a malformed outcome is dropped and the rest is kept (%#)",
  (outcome) => {
    expect(readThreadMarker(writeMarker("thread", { ...marker, outcome }))).toEqual(marker);
  },
);

test("a marker counts only at the very start, and only as its own kind", () => {
  const line = writeMarker("summary", {});
  expect([line, `> ${line}`, `text\n${line}`].map(hasMarker)).toEqual([true, false, false]);
  expect(readThreadMarker(line)).toBeNull();
});
