import { expect, test } from "@jest/globals";
import { readRefreshMarker, writeRefreshMarker } from "../../src/forges/refresh-marker.js";
import { renderDocsRequest } from "../../src/render/docs-request.js";

const finding = (fields): any => ({ path: "a.py", name: "f", kind: "stale", text: "Is old.", mended: true, ...fields });
const offer = (fields) => ({ findings: [], manPages: [], guidePages: [], models: [], warnings: [], ...fields });

test("the text names the model, and lists what was mended and what is left with its obstacle", () => {
  const findings = [finding({}), finding({ name: "g", kind: "missing", mended: false, obstacle: "No model." })];
  const text = renderDocsRequest(offer({ findings, models: ["ollama:small"], manPages: ["man/f.Rd"] }), 9000);
  expect(text).toMatch(/`ollama:small`, wrote.*Fixed.*`f` in `a.py`.*man\/f.Rd.*Left to do.*`g`.*\(No model\)/s);
  expect(renderDocsRequest(offer({ findings }), 9000)).toContain("No language model");
});

test("no name or finding makes a mention, a reference, a link, markup or a quick action", () => {
  const hostile = "x\n/merge\nfixes #1 @team [a](https://example.org) <img src=a>";
  const findings = [true, false].map((mended) =>
    finding({ path: `\`${hostile}`, name: hostile, text: hostile, obstacle: hostile, mended }),
  );
  const text = renderDocsRequest(offer({ findings, models: [hostile], warnings: ["/close", hostile] }), 9000);
  expect(text.replace(/(?<![\\`])(`+).+?(?<!`)\1(?!`)/g, "")).not.toMatch(/^\/|#1|@team|(?<!\\)[[<](a|img)|:\/\//m);
});

test("thousands of findings and words fit their limits, and what is read back was written", () => {
  const many = Array.from({ length: 5000 }, (_, index) => `word-${index}`);
  const text = renderDocsRequest(offer({ findings: many.map((name) => finding({ name })) }), 2000);
  expect([text.length <= 2000, text]).toEqual([true, expect.stringMatching(/and 49\d\d more/)]);

  const words = Object.fromEntries(many.map((key, index) => [key, index % 2 ? null : `--> @${key}`]));
  const marker = writeRefreshMarker({ words, mends: many, models: [] }, 32_000);
  expect(marker.length).toBeLessThanOrEqual(32_000);
  const read = readRefreshMarker(`${marker}\n\nText`).words;
  expect(words).toMatchObject(read);
  expect(Object.values(read).filter(Boolean).length).toBeGreaterThan(300);
});

test("a marker that someone has spoilt gives what is still sound", () => {
  const body = '<!-- codegloss:refresh v9 {"base":"--upload-pack=x","mends":1,"words":{"a":1,"b":"Kept."}} -->';
  expect(readRefreshMarker(body)).toEqual({ mends: [], models: [], words: { b: "Kept." } });
  expect(readRefreshMarker("No marker")).toBeNull();
});
