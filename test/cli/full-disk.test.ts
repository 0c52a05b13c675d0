import { pathToFileURL } from "node:url";
import { expect } from "@jest/globals";
import { packagePath } from "../../src/package-files.js";
import { offer } from "../forges/reports.js";
import { fixture } from "../models/support.js";
import { COMMAND, environmentWith } from "../support/cli.js";
import { roxygen } from "../support/docs.js";
import { testWithBubblewrap, versions } from "../support/examples.js";
import { runProgram } from "../support/process.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

const test = testWithBubblewrap;
/** More than half of the disk, so that a second copy is cut short. */
const FILLER = "# A line of the user's own.\n".repeat(750);

/** Runs a script with an empty disk of 32 kB at $DISK, and the command as `codegloss`. */
function onSmallDisk(script, cwd, variables = {}) {
  const DISK = temporaryFolder();
  const walls = ["--dev-bind", "/", "/", "--size", "32768", "--tmpfs", DISK];
  const shell = ["sh", "-c", `codegloss() { "$NODE" "$MAIN" "$@"; }; ${script}`];
  const env = environmentWith({ DISK, NODE: COMMAND[0], MAIN: COMMAND[1], ...variables });
  return runProgram("bwrap", [...walls, ...shell], { cwd, env });
}

function repositoryOf(files) {
  const repository = temporaryRepository();
  const [before, after] = versions(files);
  repository.commit(before);
  repository.write(after);
  return repository.dir;
}

test("docs --write leaves the file whole, and says why", async () => {
  const dir = repositoryOf({ "f.R": roxygen(["It", "@param a One.", "@param b Two."], "f <- function(a) a") + FILLER });
  const script = 'cp f.R $DISK; codegloss docs --write --repo $DISK; echo "Exit $?"; cmp f.R $DISK/f.R && ls -A $DISK';
  expect((await onSmallDisk(script, dir)).stdout).toMatch(
    /f\.R was not written: no space left on device\..*Exit 1\nf\.R\n$/s,
  );
});

test("offered tests are written to no file unless all fit", async () => {
  const dir = repositoryOf({ "test-a.R": FILLER });
  const variables = {
    PATCHES: JSON.stringify([offer("test-b.R", null, "two()\n"), offer("test-a.R", FILLER, "one()\n")]),
    APPLY: `import("${pathToFileURL(packagePath("dist/src/git/apply.js"))}")
      .then((module) => module.applyToWorkingTree(process.env.DISK, null, JSON.parse(process.env.PATCHES)))
      .catch((error) => console.log(error.code))`,
  };
  const script = 'cp test-a.R $DISK; "$NODE" --eval "$APPLY"; cmp test-a.R $DISK/test-a.R && ls -A $DISK';
  expect((await onSmallDisk(script, dir, variables)).stdout).toBe("ENOSPC\ntest-a.R\n");
});

test("with no room for the cache, the model or the examples, a review keeps its facts and names both causes", async () => {
  const dir = repositoryOf({ "dose.py": "def dose(weight):\n    return weight * «2¦3»\n" });
  const script = `head -c 32768 /dev/zero > $DISK/full
    TMPDIR=$DISK codegloss review --examples --unsandboxed --cache-dir $DISK --format json &&
    find $DISK -name '.codegloss*' -o -name '*.lock' -o -name '*.json' >&2`;
  const { code, stdout, stderr } = await onSmallDisk(script, dir, {
    CODEGLOSS_MODEL: `embedded:${fixture("tiny-llama")}`,
  });
  expect(JSON.parse(stdout)).toMatchObject({
    changes: [{ name: "dose", facts: [expect.anything()] }],
    warnings: [
      expect.stringMatching(/ENOSPC.*free space/),
      expect.stringMatching(/^No examples: The temporary folder .*no space left on device.*TMPDIR/),
    ],
  });
  expect([code, stderr]).toEqual([0, expect.not.stringContaining("/")]);
});

for (const [what, target] of [
  ["is cut short", "$DISK/report"],
  ["cannot be written at all", "/dev/full"],
]) {
  test(`a result that ${what} is a failure`, async () => {
    const functions = Array.from({ length: 200 }, (_, index) => `f${index} <- function() 1\n`);
    const { stderr } = await onSmallDisk(
      `codegloss docs --format json > ${target}`,
      repositoryOf({ "a.R": functions.join("") }),
    );
    expect(stderr).toMatch(/^codegloss: The result cannot be written \(no space left on device\)\. [^\n]*\n$/m);
  });
}
