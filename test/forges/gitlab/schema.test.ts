import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { parse, parseAllDocuments } from "yaml";
import { packagePath } from "../../../src/package-files.js";
import { testWith } from "../../support/needs.js";
import { runProgram } from "../../support/process.js";
import { temporaryFolder } from "../../support/repository.js";

const read = (path) => readFileSync(packagePath(path), "utf8");
const [header, jobs] = parseAllDocuments(read("templates/review.yml")).map((document) => document.toJS());
const example = parse(/```yaml\n(include:.*?)```/s.exec(read("docs/forges.md"))[1]);

/** As GitLab fills in inputs: one that is a whole value keeps its type. */
function filled(node, inputs) {
  if (Array.isArray(node)) return node.map((item) => filled(item, inputs));
  if (typeof node === "object") return Object.fromEntries(filled(Object.entries(node), inputs));
  if (typeof node !== "string") return node;
  const input = (name) => inputs[name] ?? header.spec.inputs[name].default;
  const whole = /^\$\[\[ inputs\.([\w-]+) \]\]$/.exec(node);
  return whole ? input(whole[1]) : node.replace(/\$\[\[ inputs\.([\w-]+) \]\]/g, (_, name) => input(name));
}

async function faultsIn(schema, ...documents) {
  const folder = temporaryFolder();
  const files = documents.map((document, index) => {
    writeFileSync(join(folder, `${index}.json`), JSON.stringify(document));
    return `${index}.json`;
  });
  const args = ["--builtin-schema", schema, "--regex-variant", "nonunicode", ...files];
  const { code, stdout, stderr } = await runProgram("check-jsonschema", args, { cwd: folder });
  return code === 0 ? "" : stdout + stderr;
}

const withSchemas = testWith("check-jsonschema");

withSchemas("the component's header, its jobs and the manual's example fit GitLab's CI schema", async () => {
  const { inputs } = example.include[0];
  expect(Object.keys(header.spec.inputs)).toEqual(expect.arrayContaining(Object.keys(inputs)));
  const other = { ...inputs, tags: ["gpu"], "dry-run": true, "job-name": "gloss", "code-quality": true, run: "make" };
  expect(await faultsIn("gitlab-ci", header, filled(jobs, inputs), filled(jobs, other), example)).toBe("");
  const misspelt = JSON.parse(JSON.stringify(filled(jobs, other)).replace("interruptible", "interruptable"));
  expect(await faultsIn("gitlab-ci", misspelt)).toContain("interruptable");
});

withSchemas("compose.yml fits the Compose schema", async () => {
  expect(await faultsIn("compose-spec", parse(read("compose.yml")))).toBe("");
});

test("the manual's workflow rules stop no pipeline that a project has", () => {
  const { rules } = example.workflow;
  expect([rules.at(-1), rules.filter(({ when }) => when === "never")]).toEqual([{ when: "always" }, []]);
});
