import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { packagePath } from "../../src/package-files.js";
import { runProgram } from "../support/process.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

const BUILD = `
import { cpSync, writeFileSync } from "node:fs";
writeFileSync("seen.json", JSON.stringify(process.env));
cpSync("src/main.js", "dist/action/main.js");
`;

/** The real bootstrap in a package with no dependencies, so that npm needs no registry. */
function setUp() {
  const source = temporaryRepository();
  source.write({
    "package.json": JSON.stringify({ name: "tiny", type: "module", scripts: { prepare: "node scripts/build.mjs" } }),
    "package-lock.json": JSON.stringify({ name: "tiny", lockfileVersion: 3, packages: { "": { name: "tiny" } } }),
    "scripts/build.mjs": BUILD,
    "src/main.js": 'console.log("first with", process.env.INPUT_TOKEN);',
  });
  for (const file of ["bootstrap.mjs", "install.mjs"])
    cpSync(packagePath("action", file), join(source.dir, "action", file));
  const [workspace, toolCache] = [temporaryFolder(), temporaryFolder()];
  const home = join(toolCache, "codegloss");
  const env = {
    PATH: process.env.PATH,
    HOME: workspace,
    GITHUB_WORKSPACE: workspace,
    RUNNER_TOOL_CACHE: toolCache,
    INPUT_TOKEN: "hush",
  };
  const run = (more = {}) =>
    runProgram(process.execPath, [join(source.dir, "action/bootstrap.mjs")], {
      cwd: workspace,
      env: { ...env, ...more },
    });
  return { source, workspace, home, run, installs: () => readdirSync(home) };
}

test("the action is installed once for each source, and then run with the job's inputs", async () => {
  const { source, run, installs } = setUp();
  expect((await run()).stdout).toMatch(/Installing[\s\S]*first with hush/);
  expect((await run()).stdout).toBe("first with hush\n");
  expect(installs()).toEqual([expect.stringMatching(`^[0-9a-f]{20}-${process.platform}-${process.arch}$`)]);
  expect(existsSync(join(source.dir, "dist"))).toBe(false);

  source.write({ "src/main.js": 'console.log("second");' });
  expect((await run()).stdout).toMatch(/Installing[\s\S]*second/);
  expect(installs()).toHaveLength(2);
});

test("the install sees no token, and not the workspace's .npmrc", async () => {
  const { workspace, home, run, installs } = setUp();
  const npmrc = join(workspace, ".npmrc");
  writeFileSync(npmrc, "script-shell=no-such-shell\n");
  const { code } = await run({
    GITHUB_TOKEN: "hush",
    NODE_AUTH_TOKEN: "hush",
    npm_config__authToken: "hush",
    NPM_CONFIG_USERCONFIG: npmrc,
  });
  expect(code).toBe(0);
  expect(readFileSync(join(home, installs()[0], "seen.json"), "utf8")).not.toContain("hush");
});

test("two jobs that install at once both run, from one folder", async () => {
  const { run, installs } = setUp();
  const results = await Promise.all([run(), run()]);
  expect(results.map(({ code, stdout }) => [code, stdout.includes("first with")])).toEqual([
    [0, true],
    [0, true],
  ]);
  expect(installs()).toHaveLength(1);
});

test("a failed install says why and leaves nothing, not even what a killed job left", async () => {
  const { source, home, run, installs } = setUp();
  mkdirSync(join(home, "staging-old"), { recursive: true });
  utimesSync(join(home, "staging-old"), 0, 0);
  source.write({ "scripts/build.mjs": "process.exit(1);" });
  const { code, stdout } = await run();
  expect([code, installs()]).toEqual([1, []]);
  expect(stdout).toMatch(/^::error::codegloss could not be installed .*"npm run" failed/m);
});
