import { describe, expect, test } from "@jest/globals";
import { serveOllama } from "../models/support.js";
import { codegloss } from "../support/cli.js";
import { PYTHON, R_PACKAGE, testIn } from "../support/examples.js";
import { temporaryFolder } from "../support/repository.js";
import { exported, repositoryWith, scales } from "./support.js";

const unrun = (files) => exported(repositoryWith(files).dir, "--no-examples");
const orderIn = (text, ...parts) => parts.toSorted((a, b) => text.indexOf(a) - text.indexOf(b));

describe("with no code run", () => {
  test("empty, oversized, outlying and repeated functions are dropped, and so are tests and documentation", async () => {
    const kept = 'def kept(x):\n    """A secret remark."""\n    return x + 1\n';
    const { data, code } = await unrun({
      "a.py": `${kept}\ndef stub():\n    raise NotImplementedError\n\ndef long(x):\n${"    x = abs(x)\n".repeat(90)}`,
      "b.py": `${kept}\ndef table():\n    return [${"1.25, ".repeat(25)}]\n`,
      "c.R": "nothing <- function() NULL\n",
      "tests/test_a.py": "def helper():\n    return 3\n",
    });
    expect(data).toMatchObject({ functions: 6, dropped: { empty: 2, oversized: 1, outlier: 1, duplicate: 1 } });
    expect(code).toBe("The function:\n```python\ndef kept(x):\n    return x + 1\n```");
  });

  test.each([
    [
      "Python",
      {
        "lab/__init__.py": "",
        "lab/a.py": "from lab.z import leaf\n\ndef top(x):\n    return mid(x)\n\ndef mid(x):\n    return leaf(top)\n",
        "lab/z.py": "def leaf(x):\n    return x\n",
      },
      ["def leaf", "def mid", "def top"],
    ],
    [
      "R",
      {
        ...R_PACKAGE,
        "R/a.R": "top <- function(x) mid(x)\nmid <- function(x) leaf(top)\n",
        "R/z.R": "leaf <- function(x) x\n",
      },
      ["leaf <-", "mid <-", "top <-"],
    ],
  ])("in %s, a callee comes before its callers, across files and round a cycle", async (_, files, order) => {
    const { code, records } = await unrun(files);
    expect(orderIn(code, ...order.toReversed())).toEqual(order);
    expect(records[1]).toMatchObject({ kind: "pair", text: expect.stringMatching(`${order[0]}[^]*${order[1]}`) });
  });

  test("a class's definition is repeated every ten methods", async () => {
    const methods = Array.from({ length: 25 }, (_, n) => `    def well_${n}(self):\n        return self.rows + ${n}\n`);
    const { records } = await unrun({ "plate.py": `class Plate:\n    rows = 8\n\n${methods.join("\n")}` });
    expect(records.map(({ text }) => text.match(/def well/g).length)).toEqual([10, 10, 5]);
    for (const { text } of records) expect(text).toMatch(/^Related code:\n```python\nclass Plate:\n {4}rows = 8\n```/);
  });

  test("tests become answers to the example prompt, except those of the held-out fifth", async () => {
    const files = scales(30);
    const { records, heldOut, code } = await unrun(files);
    const names = heldOut.map(({ id }) => id.split("::")[1]);
    const lessons = records.filter(({ kind }) => kind === "calls");
    expect([names.length, lessons.length]).toEqual([6, 24]);
    for (const { text, messages } of lessons) {
      const [, name] = messages.at(-2).content.match(/Write three different calls of `(\w+)`\.$/);
      expect(names).not.toContain(name);
      expect(messages.at(-1).content).toBe(`\`\`\`python\n${name}(1)\n${name}(2)\n${name}(3)\n\`\`\``);
      expect(text).toBe(`${messages.at(-2).content}\n\n${messages.at(-1).content}`);
    }
    for (const name of names) expect(code).toContain(`def ${name}(`);
    expect(JSON.stringify(heldOut)).not.toMatch(/times_\d+\(\d/);

    const saved = Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll("\n", "\r\n")}`]);
    expect((await unrun(Object.fromEntries(saved))).records).toEqual(records);
  });

  test("a held-out function's call is left out even where it only sets up another's", async () => {
    const files = scales(30);
    const [hidden] = (await unrun(files)).heldOut.map(({ id }) => id.split("::")[1]);
    files["tests/test_lab.py"] = files["tests/test_lab.py"].replaceAll("(3)", `(lab.${hidden}(3))`);
    const answers = (await unrun(files)).records.flatMap(({ messages }) => messages?.at(-1).content ?? []);
    expect(answers).toHaveLength(24);
    expect(answers.join()).not.toContain(`${hidden}(`);
  });

  test("where packages share names, each learns from its own tests", async () => {
    const files = [1, 2, 3, 4].flatMap((n) =>
      Object.entries(scales(20, n)).map(([path, text]) => [`p${n}/${path}`, text.replaceAll("(1)", `(${n}00)`)]),
    );
    const { records } = await unrun(Object.fromEntries(files));
    const lessons = records.filter(({ kind }) => kind === "calls");
    expect(lessons).not.toEqual([]);
    for (const { text } of lessons) {
      const [, times, product, first] = text.match(/def times_(\d+).*?\* (\d+).*\((\d)00\)/s);
      expect(Number(first)).toBe(product / times);
    }
  });

  test("only what is committed is learnt, and a file that does not parse is named", async () => {
    const { dir, write, head } = repositoryWith({ ...scales(2), "half.py": "def half(:\n" });
    write({ "draft.py": "def draft():\n    return 1\n" });
    const { commit, code, skipped } = await exported(dir, "--no-examples");
    expect(commit).toBe(head);
    expect(code).not.toContain("draft");
    expect(skipped).toMatchObject([{ path: "half.py", reason: expect.stringContaining("syntax error") }]);
  });

  test("an interpreter that is missing costs only the trace", async () => {
    const { data, warnings } = await exported(repositoryWith(scales(30)).dir, "--python", "no-such-python");
    expect(warnings).toEqual([expect.stringMatching(/^No (Python )?examples: /)]);
    expect(data).toMatchObject({ runnable: 0, records: { calls: 24 } });
  });
});

// No name leads from `summed` to the function that it runs.
const DISPATCHING = {
  Python: {
    "lab/__init__.py":
      'def summed(kind, xs):\n    return globals()["by_" + kind](xs)\n\n\ndef by_mass(xs):\n    return xs.limit_denominator().numerator * 2\n',
    "tests/test_lab.py":
      'from fractions import Fraction\nimport lab\n\n\ndef test_it():\n    assert getattr(lab, "sum" + "med")("mass", Fraction(2)) == 4\n',
    "tests/test_broken.py": "import no_such_module\n",
  },
  R: {
    ...R_PACKAGE,
    "R/lab.R":
      'summed <- function(kind, xs) {\n  get(paste0("by_", kind))(xs)\n}\nby_mass <- function(xs) {\n  stopifnot(is.environment(attr(xs, "lab")))\n  max(xs) * 2\n}\n',
    "tests/testthat/test-lab.R":
      'test_that("it", {\n  expect_equal(get("summed")("mass", structure(2, lab = new.env())), 4)\n})\n',
    "tests/testthat/test-broken.R": "library(nosuchpackage)\n",
  },
};

describe.each(["Python", "R"])("in %s's sandbox", (language) => {
  testIn(language)(
    "the trace finds a call that no name shows, and a later review's prompt has that caller",
    async () => {
      const { dir, write } = repositoryWith(DISPATCHING[language]);
      const cache = ["--cache-dir", temporaryFolder()];
      const { data, code, warnings } = await exported(dir, ...cache);
      expect(data.edges).toEqual({ traced: 1, byName: 0 });
      expect(orderIn(code, "summed", "by_mass")).toEqual(["by_mass", "summed"]);
      expect(warnings).toEqual([expect.stringMatching(/^No trace of 1 test file: `tests\/.*broken/)]);

      const [path, text] = Object.entries<string>(DISPATCHING[language]).find(([, text]) => text.includes("* 2"));
      const config = "maxExplanations: 0\nmodel: none\nexamples:\n  model: ollama:m\n";
      write({ [path]: text.replace("* 2", "* 3"), ".codegloss.yml": config });
      const ollama = await serveOllama();
      const review = ["review", "--base", "HEAD", "--examples", "--python", PYTHON, ...cache];
      expect((await codegloss(review, dir, { OLLAMA_HOST: ollama.url, CODEGLOSS_MODEL: undefined })).code).toBe(0);
      expect(ollama.chats[0].messages.at(-1).content).toMatch(/^Related code:\n```\w+\n(def )?summed/);
    },
  );
});

testIn("Python")("a call that fails in the sandbox is not taught", async () => {
  const files = scales(30);
  files["tests/test_lab.py"] = files["tests/test_lab.py"].replaceAll("(3)", "(None)");
  const { records } = await exported(repositoryWith(files).dir);
  const answers = records.flatMap(({ messages }) => messages?.at(-1).content ?? []);
  expect(answers).toHaveLength(24);
  expect(answers.join()).not.toContain("None");
});
