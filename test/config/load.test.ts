import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { Ajv } from "ajv";
import { parse } from "yaml";
import { loadConfigAt, parseConfig } from "../../src/config/load.js";
import { configJsonSchema, defaultConfig } from "../../src/config/schema.js";
import { UsageError } from "../../src/errors.js";
import { packagePath, readTemplate } from "../../src/package-files.js";
import { temporaryRepository } from "../support/repository.js";

test.each([
  "",
  "# nothing yet\n",
  "ignore:\n#  - old/\n",
  "shots:\n  weights:\n  #  value: 1",
  readTemplate("codegloss.yml"),
])("%j gives the defaults", (text) => {
  expect(parseConfig(text)).toEqual(defaultConfig);
});

test("one weight can be set, and the others keep their defaults", () => {
  expect(parseConfig("shots:\n  weights:\n    variable: 0.5").shots).toEqual({
    k: 10,
    forEdits: 3,
    strategy: "blend",
    weights: { ...defaultConfig.shots.weights, variable: 0.5 },
  });
});

test.each([
  ["maxComents: 3", /Unrecognized key: "maxComents"/],
  ["maxComments: many", /maxComments: .*expected number/],
  ["version: 2", /reads version 1/],
  ["ignore: [a", /not valid YAML/],
  ["- a", /expected object/],
  ["model: embedded:/etc/models", /model: expected ollama:NAME/],
  ["model: embedded:../models", /model: expected ollama:NAME/],
  ["examples:\n  Enabled: true", /examples: Unrecognized key: "Enabled"/],
  ["examples:\n  enabled: yes", /examples.enabled: .*expected boolean/],
  ["examples: yes", /examples: expected true, false or keys/],
  ["docs: { style: NumPy }", /docs.style: .*"numpy"/],
  ["docs:\n\tstyle: numpy", /Tabs are not allowed/],
  ["ignore: [donn\uFFFDes]", /ignore.0: a letter is not valid UTF-8/],
  ["ignore: ['!R/keep.R']", /ignore.0: a pattern cannot be negated/],
  ["docs: &a\n  style: *a", /docs.style/],
  ["host: example.org", /Unrecognized key: "host"/],
])("%j is refused in one line", (text, cause) => {
  expect(() => parseConfig(text)).toThrow(UsageError);
  expect(() => parseConfig(text)).toThrow(cause);
  expect(() => parseConfig(text)).toThrow(/^[^\n]+$/);
});

test.each([
  ["CR alone", (text) => text.replaceAll("\n", "\r")],
  ["no-break spaces", (text) => text.replaceAll("\n", " \n").replaceAll(" ", "\u00A0")],
  ["trailing tabs, and a capital", (text) => text.replaceAll("\n", "\t\n").replace("false", "False")],
])("a config reads the same with %s", (_, resave) => {
  const text = "ignore:\n  - données/\ndocs:\n  missing: false\n";
  expect(parseConfig(resave(text))).toMatchObject({ ignore: ["données/"], docs: { missing: false } });
});

test("a config is read as Windows saves it, and a misnamed one is pointed out", async () => {
  const { dir, commit } = temporaryRepository();
  expect((await loadConfigAt(dir, commit({ ".codegloss.yml": "\uFEFFmaxComments: 3\r\n" }))).maxComments).toBe(3);
  await expect(loadConfigAt(dir, commit({ ".codegloss.yml": null, ".codegloss.yaml": "" }))).rejects.toThrow(
    /Rename it/,
  );
});

test("the published JSON Schema is current, and takes every setting in the starter config", () => {
  const published = JSON.parse(readFileSync(packagePath("codegloss.schema.json"), "utf8"));
  expect(published).toEqual(configJsonSchema());
  const uncommented = readTemplate("codegloss.yml").replace(/^# (?=\w+:| {2})/gm, "");
  const validate = new Ajv().compile(published);
  expect(Object.keys(parse(uncommented)).sort()).toEqual(Object.keys(published.properties).sort());
  expect([validate(parse(uncommented)), validate({ maxComments: -1 })]).toEqual([true, false]);
});
