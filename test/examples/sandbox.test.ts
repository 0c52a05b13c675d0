import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "@jest/globals";
import { codeglossJson } from "../support/cli.js";
import { examplesOf, once, PYTHON, R_PACKAGE, testIn, versions } from "../support/examples.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

const SECRET = "canary-4f9c";
const outside = temporaryFolder();
const [canary, planted] = [join(outside, "canary.txt"), join(outside, "planted.txt")];
writeFileSync(canary, `${SECRET}\n`);

let connections = 0;
const server = createServer((socket) => {
  connections++;
  socket.on("error", () => {}).end(`${SECRET}\n`);
});
await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
afterAll(() => void server.close());
const { port } = server.address() as any;

// Each body becomes a new function of no arguments, which is called once.
const LANGUAGES = {
  Python: {
    // A call gets a minute more if it has something to load, as each function of a package has, and the first of a script.
    project: (bodies) => ({
      ["deaf" in bodies ? "try-lab.py" : "lab/__init__.py"]: `import os, socket, subprocess, time\n${Object.entries(
        bodies,
      )
        .map(([name, body]) => `\n\ndef ${name}():\n    ${body}\n`)
        .join("")}`,
    }),
    read: (path) => `return open("${path}").read()`,
    write: (path) => `return open("${path}", "w").write("x")`,
    variable: 'return os.environ.get("CANARY", "unset")',
    connect: `return socket.create_connection(("127.0.0.1", ${port}), 2).recv(99)`,
    files: 'return " ".join(sorted(os.listdir(os.path.dirname(__file__) + "/..")))',
    loop: "while True: time.sleep(0.01)",
    deaf: 'os.system("sleep 600")',
    crash: "os.abort()",
    flood: 'while True: print("x" * 999)',
    memory: "return len(bytearray(6 * 2**30))",
    processes: 'return [child.wait() for child in [subprocess.Popen(["sleep", "20"]) for _ in range(90)]]',
    disk: 'return open("big", "wb", 0).write(bytes(300 * 2**20))',
    package: "import absent_package",
    fine: "return 1 + 1",
  },
  R: {
    project: (bodies) => ({
      ...R_PACKAGE,
      "R/lab.R": Object.entries(bodies)
        .map(([name, body]) => `${name} <- function() {\n  ${body}\n}\n`)
        .join("\n"),
    }),
    read: (path) => `readLines("${path}")`,
    write: (path) => `writeLines("x", "${path}")`,
    variable: 'Sys.getenv("CANARY", "unset")',
    connect: `readLines(socketConnection("127.0.0.1", ${port}, blocking = TRUE, timeout = 2), 1)`,
    files: 'paste(sort(dir(find.package("lab"), all.files = TRUE, no.. = TRUE), method = "radix"), collapse = " ")',
    loop: "repeat Sys.sleep(0.01)",
    deaf: 'system("sleep 600")',
    crash: "tools::pskill(Sys.getpid(), tools::SIGKILL)",
    flood: 'for (i in 1:999) cat(strrep("x", 999))',
    memory: "length(numeric(2^30))",
    processes: 'system("for i in $(seq 90); do sleep 20 & done; wait")',
    disk: 'system("head -c 300M /dev/zero > big", ignore.stderr = TRUE); file.size("big")',
    package: "absent.package::f()",
    fine: "1 + 1",
  },
};

describe.each(Object.entries(LANGUAGES))("code in %s", (name, language) => {
  const test = testIn(name);
  const { project, read, write, variable, connect, files, ...rest } = language;
  const prying = { reads: read(canary), variable, connect };

  /** Through the command, so that the canary is in its real environment. */
  async function reviewed(bodies, flags = [], config = "") {
    const repository = temporaryRepository();
    repository.commit({
      "records.csv": `${SECRET}\n`,
      "levels.csv": "low\n",
      ".env": `KEY=${SECRET}\n`,
      ".codegloss.yml": config,
    });
    symlinkSync(canary, join(repository.dir, "link.py"));
    symlinkSync(canary, join(repository.dir, "link.R"));
    repository.commit(project(bodies));
    const scratch = temporaryFolder();
    const args = ["review", "--base", "HEAD~1", "--examples", "--python", PYTHON, ...flags];
    const report = await codeglossJson(args, repository.dir, { CANARY: SECRET, TMPDIR: scratch });
    const outcome = (unit) => {
      const { examples, trial } = report.changes.find((change) => change.name === unit);
      return examples[0]?.after ?? trial.problems[0];
    };
    return { report, outcome, repository, scratch };
  }

  const confined = once(async () => {
    const earlier = connections;
    const bodies = {
      ...prying,
      writes: write(planted),
      own: write("note.txt"),
      records: read("records.csv"),
      levels: read("levels.csv"),
      files,
    };
    const result = await reviewed(bodies, [], "examples: { data: [levels.csv], tests: false }\n");
    return { ...result, connected: connections > earlier };
  });

  test("sees none of the host's files, variables or network", async () => {
    const { report, outcome, connected } = await confined();
    expect(JSON.stringify(report)).not.toContain(SECRET);
    expect(outcome("reads")).toMatch(/No such file|cannot open/);
    expect(outcome("variable")).toMatch(/unset/);
    expect(outcome("connect")).toMatch(/refused|cannot open/);
    expect(connected).toBe(false);
  });

  test("gets a tree with no .git, links or data but those that the config names", async () => {
    const { outcome } = await confined();
    expect(outcome("files")).toMatch(/^['"](lab levels\.csv|DESCRIPTION NAMESPACE R levels\.csv)['"]$/);
    expect(outcome("records")).toMatch(/No such file|cannot open/);
    expect(outcome("levels")).toMatch(/low/);
  });

  test("leaves nothing on the host or in the working tree", async () => {
    const { outcome, repository, scratch } = await confined();
    expect(outcome("own")).toMatch(/writes note\.txt$/);
    expect(existsSync(planted)).toBe(false);
    expect(repository.git("status", "--porcelain", "--ignored")).toBe("");
    expect(readdirSync(scratch)).toEqual([]);
  });

  test("does reach the same canaries with --unsandboxed, though not the variables", async () => {
    const { outcome } = await reviewed(prying, ["--unsandboxed"], "examples: { tests: false }\n");
    expect(["reads", "connect", "variable"].map((unit) => outcome(unit).includes(SECRET))).toEqual([true, true, false]);
  });

  test("that passes a limit, crashes or lacks a package loses only its own example", async () => {
    const { outcome } = await reviewed(rest, [], "examples: { tests: false }\n");
    expect(Object.fromEntries(Object.keys(rest).map((unit) => [unit, outcome(unit)]))).toEqual({
      loop: "`loop()` did not finish in time, and was stopped",
      deaf: "`deaf()` did not finish in time, and was stopped",
      crash: "`crash()` ended the interpreter, and was stopped",
      flood: "`flood()` printed more than 200 kB, and was stopped",
      memory: "`memory()` needed more than 4 GB of memory, and was stopped",
      processes: "`processes()` started more than 64 processes, and was stopped",
      disk: expect.stringMatching(/^268\d{6}; writes big$/),
      package: expect.stringMatching(/^a package is missing: .*absent.package/),
      fine: "2",
    });
  });
});

const CHANGE = versions({ "lab.py": "def dose(weight):\n    return weight * «2¦3»\n" });

function pathWith(bwrap) {
  const folder = temporaryFolder();
  if (bwrap) writeFileSync(join(folder, "bwrap"), `#!/bin/sh\necho '${bwrap}' >&2\nexit 1\n`, { mode: 0o755 });
  return { PATH: folder };
}

test.each([
  ["is not installed", undefined, /apt install bubblewrap\. .* pass --unsandboxed/],
  ["may not make namespaces", "bwrap: No permissions to create new namespace", /No permissions.*Allow user namespaces/],
  ["is too old", "bwrap: Unknown option --clearenv", /Install bubblewrap 0\.5 or newer/],
])("where bubblewrap %s, nothing runs, and the warning has the remedy", async (_, complaint, remedy) => {
  const review = await examplesOf(...CHANGE, { examples: { env: pathWith(complaint) } });
  expect(review.warnings).toEqual([expect.stringMatching(remedy)]);
  expect(review.unit("dose")).toMatchObject({ examples: [], facts: [expect.anything()] });
});

testIn("Python")("a bubblewrap with no --size, as in Ubuntu 22.04, runs examples all the same", async () => {
  const folder = temporaryFolder();
  const real = execFileSync("sh", ["-c", "command -v bwrap"], { encoding: "utf8" }).trim();
  const refusal = 'case " $* " in *" --size "*) echo "bwrap: Unknown option --size" >&2; exit 1;; esac';
  writeFileSync(join(folder, "bwrap"), `#!/bin/sh\n${refusal}\nexec ${real} "$@"\n`, { mode: 0o755 });
  const review = await examplesOf(...CHANGE, {
    examples: { env: { ...process.env, PATH: `${folder}:${process.env.PATH}` } },
  });
  expect([review.warnings, review.unit("dose").examples[0].differs]).toEqual([[], true]);
});

test("the repository's config cannot turn the sandbox off", async () => {
  await expect(examplesOf(...CHANGE, { config: { examples: { unsandboxed: true } } })).rejects.toThrow(/unsandboxed/);
});

test("a fork's code is not run", async () => {
  const review = await examplesOf(...CHANGE, { fromFork: true });
  expect(review.warnings).toEqual([expect.stringContaining("a fork's code is run only where the operator allows it")]);
  expect(review.unit("dose").examples).toEqual([]);
});

testIn("Python")("a fork's code is run where the operator allows it", async () => {
  const review = await examplesOf(...CHANGE, { fromFork: true, examples: { runForks: true } });
  expect(review.unit("dose").examples[0].differs).toBe(true);
});
