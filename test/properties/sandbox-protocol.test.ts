import { execFileSync } from "node:child_process";
import { EventEmitter } from "node:events";
import { PassThrough } from "node:stream";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { resultsOf } from "../../src/examples/compare.js";
import { python } from "../../src/languages/python/index.js";
import { r } from "../../src/languages/r/index.js";
import { packagePath } from "../../src/package-files.js";
import { replySchema } from "../../src/sandbox/protocol.js";
import { openSession } from "../../src/sandbox/session.js";
import { testWith } from "../support/needs.js";

const RUNS = { seed: 9, numRuns: Number(process.env.FUZZ_RUNS ?? 200) };
const REQUEST = { load: [], imports: [], setup: "", call: "f()", inputs: [], isolated: false, seconds: 600 };

/** The reply of a harness that greets, then prints `output(prefix)` in pieces of this size and ends. */
async function replyOf(output, size) {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const child = Object.assign(new EventEmitter(), { stdin, stdout });
  stdout.on("end", () => child.emit("exit") && child.emit("close"));
  stdin.once("data", (greeting) => {
    const { prefix } = JSON.parse(greeting);
    stdin.once("data", () => {
      const bytes = Buffer.from(output(prefix));
      for (let at = 0; at < bytes.length; at += size) stdout.write(bytes.subarray(at, at + size));
      stdout.end();
    });
    stdout.write(`${prefix}{}\n`);
  });
  const launcher = async () => ({ child, places: {}, kill() {} });
  const options: any = { language: python, launcher, interpreter: { variables: {} }, job: {}, purpose: "examples" };
  const session = openSession(options);
  return session.ask(REQUEST).finally(session.close);
}

const anyLetter = fc.string({ unit: "binary", minLength: 1, maxLength: 1 });
const anyText = fc.string({ unit: fc.oneof(fc.constantFrom(..."\n\r\t\x01\"'\\`{}\u2028\u202e"), anyLetter) });

test("a reply arrives whole, in any pieces and among any other output", () =>
  fc.assert(
    fc.asyncProperty(anyText, anyText, fc.integer({ min: 1, max: 60 }), async (noise, value, size) => {
      const output = (prefix) => `${noise}\n{"value":"forged"}\n${prefix}${JSON.stringify({ value })}\n${noise}`;
      expect(await replyOf(output, size)).toEqual(replySchema.parse({ value }));
    }),
    RUNS,
  ));

const values = fc.oneof(
  anyText,
  fc.array(anyText),
  fc.array(fc.tuple(anyText, anyText)),
  fc.jsonValue({ maxDepth: 2 }),
);
const fields = fc.dictionary(fc.constantFrom(...Object.keys(replySchema.shape), "__proto__"), values, { maxKeys: 2 });
const sayings = fc.oneof(
  anyText,
  fields.map((some) => JSON.stringify(some)),
);

test("whatever else it says gives a reply that can be shown on one line", () =>
  fc.assert(
    fc.asyncProperty(sayings, fc.constantFrom("\n", ""), async (said, end) => {
      const after = await replyOf((prefix) => prefix + said + end, 50);
      expect(replySchema.parse(after)).toEqual(after);
      expect(resultsOf({ candidate: undefined, before: replySchema.parse({}), after }).after).not.toContain("\n");
    }),
    RUNS,
  ));

test("a line with no end is stopped at the limit on output", async () => {
  expect((await replyOf(() => "x".repeat(5e6), 1e6)).stopped).toBe("output");
});

testWith("Rscript")("R reads any text of a request as that text, and answers with JSON", () => {
  const texts = fc.sample(anyText, RUNS).filter((text) => !text.includes("\0"));
  const program = `source(commandArgs(TRUE))
    for (line in readLines(file("stdin", encoding = "UTF-8"))) {
      text <- eval(str2lang(line), baseenv())$text
      writeLines(to_json(list(codes = as.list(utf8ToInt(text)), text = text)), useBytes = TRUE)
    }`;
  const input = texts.map((text) => `${r.examples.runtime.encode({ text })}\n`).join("");
  const env = { ...process.env, LC_ALL: "C.UTF-8" };
  const output = execFileSync("Rscript", ["-e", program, packagePath("harness/r/json.R")], {
    input,
    env,
    encoding: "utf8",
  });
  expect(
    output
      .slice(0, -1)
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual(
    texts.map((text) => ({
      codes: [...text].map((letter) => letter.codePointAt(0)),
      text: text.replace(/[^\n -\uffff]/g, " "),
    })),
  );
});
