import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { INTENTS } from "../../src/explain/question.js";
import { codegloss, codeglossJson } from "../support/cli.js";
import { ANSWER, startOllama } from "../support/counting-ollama.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

const TEXT =
  'import os\n\ndef make(p):\n    """Makes a new folder."""\n    os.mkdir(p)\n\nclass A:\n    def run(self):\n        """Lists the files here."""\n        return os.listdir()\n';

function project() {
  const repository = temporaryRepository();
  repository.commit({ "lib/a.py": TEXT, "lib/bad.R": "x <- (", ".gitignore": "ignored.py" });
  return repository;
}

const names = (report) => report.units.map((unit) => unit.name);

test("takes a folder, a file or one name, and never shows a unit itself", async () => {
  const { dir } = project();
  const all = await codeglossJson(["explain", "lib"], dir);
  expect([names(all), all.skipped.map((file) => file.path)]).toEqual([["import", "make", "A", "A.run"], ["lib/bad.R"]]);
  expect(await codeglossJson(["explain", "a.py:A.run"], join(dir, "lib"))).toMatchObject({
    version: 1,
    units: [
      { id: "lib/a.py::A.run", kind: "function", startLine: 8, endLine: 10, shots: [{ name: "make", shared: ["os"] }] },
    ],
  });
});

test("reads a file that git ignores, and one outside any repository", async () => {
  const { dir, write } = project();
  write({ "ignored.py": TEXT });
  const folder = temporaryFolder();
  writeFileSync(join(folder, "loose.py"), TEXT);
  expect(names(await codeglossJson(["explain", "ignored.py:make"], dir))).toEqual(["make"]);
  expect(names(await codeglossJson(["explain", ".:make"], folder))).toEqual(["make"]);
  expect(names(await codeglossJson(["explain", `${join(folder, "loose.py")}:make`], dir))).toEqual(["make"]);
});

test("fails, with the reason, when nothing could be read", async () => {
  expect(await codegloss(["explain", "lib/bad.R"], project().dir)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("syntax error"),
  });
});

test("asks another question for each intent", async () => {
  const ollama = await startOllama();
  const { dir } = project();
  for (const intent of INTENTS) {
    const args = ["explain", "lib/a.py:make", "--intent", intent, "--model", "ollama:test"];
    expect((await codegloss(args, dir, { OLLAMA_HOST: ollama.host })).stdout).toContain(ANSWER);
  }
  expect(new Set(ollama.chats.map((chat) => JSON.parse(chat).messages.at(-1).content)).size).toBe(5);
});
