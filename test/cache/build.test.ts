import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "@jest/globals";
import { digestOfFolders } from "../../src/cache/build.js";
import { temporaryFolder } from "../support/repository.js";

function digestOf(files: Record<string, string>) {
  const folder = temporaryFolder();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return digestOfFolders([folder]);
}

const BUILD = { "a.js": "1", "deep/b.ts": "2", "deep/c.toml": "3" };

test("a build has one digest wherever it is installed", () => {
  expect(digestOf({ ...BUILD, "a.d.ts": "" })).toBe(digestOf(BUILD));
});

test("any edit to code or to a catalogue, and any new chunk of a bundle, gives another digest", () => {
  const edits = [
    {},
    { "a.js": "9" },
    { "deep/b.ts": "9" },
    { "deep/c.toml": "9" },
    { "a-AAAAAAAA.js": "" },
    { "a-BBBBBBBB.js": "" },
  ];
  expect(new Set(edits.map((edit) => digestOf({ ...BUILD, ...edit }))).size).toBe(edits.length);
});
