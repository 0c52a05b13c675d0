import { existsSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import { refuseLargeFiles } from "../../scripts/release/tag.mjs";
import { packagePath, packageVersion } from "../../src/package-files.js";
import { pathWithoutNpm, starterRun } from "../support/act.js";
import { environmentWith } from "../support/cli.js";
import { startGitHub } from "../support/github/double.js";
import { BASE, HEAD } from "../support/github/samples.js";
import { testWith } from "../support/needs.js";
import { runProgram } from "../support/process.js";
import { downloaded, projectToRelease } from "../support/release.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";
import { launch } from "../support/server/serve.js";

const TAG = `v${packageVersion}`;
const project = projectToRelease();
let files;

beforeAll(async () => {
  project.write({ "src/stray.ts": "export {};" });
  expect(await project.release("--only", "tag")).toEqual({ code: 0, stdout: `tag=${TAG}\n`, stderr: "" });
  files = downloaded(project.dir, TAG);
}, 600_000);

test("the tag only adds built files to the commit, and the branch gets none", () => {
  const { git, head, dir } = project;
  expect([git("rev-parse", `${TAG}^`), git("rev-parse", "main")]).toEqual([head, head]);
  const changes = git("diff", "--name-status", "main", TAG).split("\n");
  expect(new Set(changes.map((line) => line.split("/")[0]))).toEqual(new Set(["A\tdist", "A\tvendor"]));
  expect([git("status", "--porcelain", "--untracked-files=no"), existsSync(join(dir, "dist"))]).toEqual(["", false]);
  expect(changes.filter((line) => line.includes("stray"))).toEqual([]);
});

test("it has each platform's runtime and the licences, and no path of the machine that built it", () => {
  const bindings = (folder) =>
    readdirSync(join(folder, "bin"), { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".node"));
  const runtime = join(files, "vendor/onnxruntime");
  expect(bindings(runtime)).toEqual(bindings(packagePath("node_modules/onnxruntime-node")));
  expect(readdirSync(join(runtime, "bin/napi-v6/win32/x64"))).not.toContain("DirectML.dll");
  expect(readFileSync(join(runtime, "LICENSE"), "utf8")).toContain("Microsoft");
  const bundle = join(files, "dist/bundle");
  expect(readFileSync(join(bundle, "LICENSES.txt"), "utf8")).toMatch(/^zod \S+ \(MIT\).*\n\nMIT License/m);
  const withPaths = readdirSync(bundle).filter((name) =>
    [packagePath("node_modules"), "codegloss-release-"].some((path) => readFileSync(join(bundle, name)).includes(path)),
  );
  expect(withPaths).toEqual([]);
});

testWith("act")("the Action posts from the tag, with no npm and an empty tool cache", async () => {
  const github = await startGitHub({ ...BASE, ".codegloss.yml": "model: none\n" }, HEAD);
  const runner = temporaryFolder();
  const run = await starterRun(github, { ref: TAG, folder: files, runner, variables: { PATH: pathWithoutNpm() } });
  expect(await run()).not.toContain("Installing");
  expect(github.conversation).toMatchObject([{ body: expect.stringContaining("R/clean.R") }]);
  expect(existsSync(join(runner, "act/tool_cache/codegloss"))).toBe(false);
});

test("with nothing installed, the tag's command parses both languages and runs the segmenter", async () => {
  const command = [join(files, "dist/src/cli/main.js"), "demo", "--model", "none"];
  const { code, stdout } = await runProgram(process.execPath, command, { env: environmentWith() });
  expect(code).toBe(0);
  for (const text of [".R:", ".py:", "drop_minors()  wrangling"]) expect(stdout).toContain(text);
});

test("and its server opens the embedded queue", async () => {
  const variables = { GITEA_URL: "http://127.0.0.1:9", GITEA_TOKEN: "token", GITEA_WEBHOOK_SECRET: "a".repeat(32) };
  const server = launch(variables, { root: files });
  await server.ready;
  expect((await fetch(`${server.url}/readyz`)).status).toBe(200);
});

test("the bundle prints what the modules print, also from the code that it kept", async () => {
  const { dir, commit, write } = temporaryRepository();
  const script = (age, label) => `d <- dplyr::filter(read.csv("d.csv"), age > ${age})\nplot(d, main = "${label}")\n`;
  commit({ "study.R": script(18, "Ages") });
  write({ "study.R": script(21, "年齢 の 分布 😀 ".repeat(5)) });
  const env = environmentWith({ HOME: temporaryFolder() });
  const node = (...args) => runProgram(process.execPath, args, { cwd: dir, env });
  const review = ["review", "--base", "HEAD"];
  const modules = `import(process.argv[1]).then(({ run }) => run(${JSON.stringify(review)}))`;
  const expected = await node("--eval", modules, packagePath("dist/src/cli/run.js"));
  expect(expected).toMatchObject({ code: 0, stdout: expect.stringContaining("年齢") });

  const bundled = () => node(join(files, "dist/src/cli/main.js"), ...review);
  expect([(await bundled()).stdout, await bundled()]).toEqual([expected.stdout, { ...expected, stderr: "" }]);
  const kept = readdirSync(env.HOME, { recursive: true, encoding: "utf8" }).filter((path) => /compiled\//.test(path));
  expect(kept).toContainEqual(expect.stringContaining("cli-review-"));
  expect(kept.length).toBeLessThan(12);
});

test("a version that is out, changes that are not committed and a bad flag are refused", async () => {
  const refusal = (text) => ({ code: 1, stdout: "", stderr: expect.stringContaining(text) });
  expect(await project.release()).toEqual(refusal(`The tag ${TAG} exists`));
  expect(await project.release("--only", "both")).toEqual(refusal("--only takes tag or tarball"));
  project.git("tag", "--delete", TAG);
  project.write({ LICENSE: "" });
  expect(await project.release()).toEqual(refusal("not committed"));
});

test("a file that GitHub would refuse stops the release", () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "runtime.so"), "");
  truncateSync(join(folder, "runtime.so"), 100 * 2 ** 20 + 1);
  expect(() => refuseLargeFiles(folder)).toThrow("runtime.so is over GitHub's 100 MiB");
});
