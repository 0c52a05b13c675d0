import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { parse } from "yaml";
import { packageVersion } from "../../src/package-files.js";
import { startOllama } from "../support/counting-ollama.js";
import { startGitLab } from "../support/gitlab/double.js";
import { codegloss } from "../support/in-process.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

test("init writes a set-up that doctor accepts, and keeps files that are there", async () => {
  const { dir, write } = temporaryRepository();
  await codegloss(["init", "--action", "lab/codegloss@v1"], dir);
  expect(readFileSync(join(dir, ".github/workflows/codegloss.yml"), "utf8")).toContain("uses: lab/codegloss@v1");
  expect(await codegloss(["doctor"], dir)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("✓ .codegloss.yml is valid."),
  });
  write({ ".codegloss.yml": "maxComments: 1" });
  expect((await codegloss(["init"], dir)).stdout).toContain("Kept .codegloss.yml");
  expect(readFileSync(join(dir, ".codegloss.yml"), "utf8")).toBe("maxComments: 1");
});

test("init's workflow follows the default branch, and names the action in each job", async () => {
  const [origin, folder] = [temporaryRepository(), temporaryFolder()];
  origin.git("checkout", "--quiet", "-b", "release/next");
  origin.commit({});
  origin.git("clone", "--quiet", ".", folder);
  await codegloss(["init", "--action", "lab/codegloss@v1"], folder);
  const { on, jobs } = parse(readFileSync(join(folder, ".github/workflows/codegloss.yml"), "utf8"));
  expect(on.push).toEqual({ branches: ["release/next"] });
  expect(jobs.docs).toMatchObject({ permissions: { contents: "write" }, steps: [{ uses: "lab/codegloss@v1" }] });
});

test("with no ref, init's workflow points at this version's release", async () => {
  const { dir } = temporaryRepository();
  const { stdout } = await codegloss(["init", "--action", "lab/codegloss"], dir);
  const { jobs } = parse(readFileSync(join(dir, ".github/workflows/codegloss.yml"), "utf8"));
  const steps = [{ uses: `lab/codegloss@v${packageVersion}` }];
  expect(jobs).toMatchObject({ explain: { steps }, docs: { steps } });
  expect(stdout).toContain(`If your copy has no tag v${packageVersion}`);
});

test("doctor lists all that there is to mend, and exits with 1", async () => {
  const ollama = await startOllama();
  const { dir, write } = temporaryRepository();
  await codegloss(["init"], dir);
  write({ ".codegloss.yml": "unknown: 1" });
  const args = ["doctor", "--model", "ollama:absent", "--cache-dir", ".codegloss.yml"];
  const { code, stdout } = await codegloss(args, dir, { OLLAMA_HOST: ollama.host });
  expect(code).toBe(1);
  expect(stdout.match(/^✗.*/gm)).toEqual(
    ["unknown", "OWNER/codegloss", "--cache-dir", "ollama pull absent"].map((text) => expect.stringContaining(text)),
  );
});

test("doctor checks the forge that has settings, and gives no tick to a token that is refused", async () => {
  const [{ env }, { dir }] = [await startGitLab({}, {}), temporaryRepository()];
  expect(await codegloss(["doctor"], dir, env)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^✓ GitLab .* accepts GITLAB_TOKEN/m),
  });
  const { code, stdout } = await codegloss(["doctor"], dir, { ...env, GITLAB_TOKEN: "expired" });
  expect([code, stdout.match(/^.*GITLAB_TOKEN/gm)]).toEqual([1, [expect.stringMatching(/^✗ .*does not accept/)]]);
});

test("--help names the commands and succeeds, and an unknown command does not", async () => {
  expect(await codegloss(["--help"], temporaryFolder())).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/review.*explain.*init.*doctor/s),
  });
  expect((await codegloss(["reviwe"], temporaryFolder())).code).toBe(2);
});
