import { expect, test } from "@jest/globals";
import { DOCS_BRANCH } from "../../../src/forges/proposals.js";
import { cutting, dosing, TRUE_DOCS } from "../../support/stale-docs.js";
import { githubStage, refresh } from "./stages.js";

/** `asked` has the function that each question was about. */
function scripted() {
  const asked = [];
  const model = {
    name: "ollama:scripted",
    digest: "digest",
    contextTokens: 8000,
    countTokens: (text) => text.length,
    async answer(messages) {
      asked.push(
        JSON.stringify(messages)
          .match(/(?<=def )\w+/g)
          .at(-1),
      );
      return { text: "Print a number.", cutOff: false };
    },
    async close() {},
  };
  return { model, asked };
}

async function drifted() {
  const stage = await githubStage(TRUE_DOCS);
  const push = await stage.push(dosing("mass"));
  const run = async (given: any = push, more = {}) => (await refresh(stage.connection, await given, more)).status;
  return { ...stage, github: stage.double, first: push, run };
}

test("a dry run names each write and makes none, a lost reply opens no second request, and a repeat writes nothing", async () => {
  const { github, first, run } = await drifted();
  const notes = [];
  expect([await run(first, { dryRun: true, note: (text) => notes.push(text) }), github.writes]).toEqual([
    "dry-run",
    [],
  ]);
  expect(notes).toEqual([expect.stringMatching(/^Would push/), expect.stringMatching(/^Would open/)]);

  github.fail(/^POST \/pulls$/, { status: 502, afterWriting: true });
  await run();
  expect(github.takeWrites()).toEqual([`PUSH refs/heads/${DOCS_BRANCH}`, "POST /pulls"]);
  expect([await run(), await run(null), github.takeWrites()]).toEqual(["unchanged", "unchanged", []]);
});

test("pushes that come late, or during the work, undo nothing and lose nothing", async () => {
  const stage = await githubStage(TRUE_DOCS);
  const [older, newer] = [await stage.push(cutting(21)), await stage.push(dosing("mass"))];
  const meanwhile = () => stage.edit("main", () => stage.commit(dosing("size")));
  stage.double.fail(/^GET \/pulls$/, { meanwhile });
  await refresh(stage.connection, newer);
  expect(stage.added()).toEqual({ "dose.py": "size : float" });
  await refresh(stage.connection, older);
  expect(stage.added()).toEqual({ "clean.R": "# Keep those aged 21 or over", "dose.py": "size : float" });
});

test("a commit that a person amends during the work is kept, even when nothing is left to mend", async () => {
  const { github, run, push, edit, git, tip } = await drifted();
  await run();
  let theirs;
  const amend = () => {
    edit(DOCS_BRANCH, () => git("commit", "--quiet", "--amend", "--no-edit"));
    theirs = tip();
  };
  // The first listing passes. The second is the last look before the push.
  github.fail(/^GET \/pulls$/, {});
  github.fail(/^GET \/pulls$/, { meanwhile: amend });
  expect([await run(push(dosing("size"))), tip()]).toEqual(["paused", theirs]);
  expect([await run(push(TRUE_DOCS)), tip(), github.proposals[0].state]).toEqual(["paused", theirs, "open"]);
});

test("where Actions may not open requests the note names the setting, and a person's request keeps its text", async () => {
  const { github, connection, first, run, push, added } = await drifted();
  github.actionsMayOpen = false;
  expect(await refresh(connection, first)).toMatchObject({
    status: "denied",
    text: expect.stringContaining("Allow GitHub Actions to create"),
  });
  const theirs = { number: 8, state: "open", login: "maintainer", branch: DOCS_BRANCH, target: "main", body: "Mine" };
  github.proposals.push({ ...theirs });
  expect([await run(push(dosing("mass", "load"))), Object.keys(added())]).toEqual(["updated", ["dose.py", "load.py"]]);
  expect([await run(push(TRUE_DOCS)), github.proposals]).toEqual(["empty", [theirs]]);
});

test("a merge that the forge has not yet noticed starts nothing, and neither does docs.refresh: false", async () => {
  const { github, run, push, pushOf, edit, git, tip } = await drifted();
  await run();
  github.takeWrites();
  git("fetch", "--quiet", github.dir, DOCS_BRANCH);
  expect(await run(pushOf(() => edit("main", () => git("merge", "--quiet", "--no-ff", "--no-edit", tip()))))).toBe(
    "merged",
  );
  expect(await run(push({ ...cutting(21), ".codegloss.yml": "docs: { refresh: false }" }))).toBe("off");
  expect(github.writes).toEqual([]);
});

test("with an empty cache the model is asked only about changed code, and its words outlast it", async () => {
  const bare = (name, factor) => ({ [`${name}.py`]: `def ${name}():\n    print(${factor})\n` });
  const stage = await githubStage({ ...bare("first", 2), ...bare("second", 2), ...bare("third", 2) });
  const { model, asked } = scripted();
  const run = async (files, openModel = async () => model) =>
    (await refresh(stage.connection, await stage.push(files), { openModel })).status;
  const capped = { ".codegloss.yml": "prose: free\ndocs: { maxUnits: 2 }" };
  expect([await run(capped), asked.splice(0)]).toEqual(["opened", ["first", "second"]]);
  expect(stage.double.proposals[0].body).toMatch(/`ollama:scripted`, wrote.*Left to do.*`third`.*maxUnits/s);
  expect([await run(bare("second", 3)), asked.splice(0)]).toEqual(["updated", ["second"]]);
  expect([await run({ "notes.md": "Other" }, null), asked]).toEqual(["unchanged", []]);
  expect(Object.keys(stage.added())).toEqual(["first.py", "second.py"]);
});

test("a package's man/ is left to do where no code may run, and nothing under .github is committed", async () => {
  const stage = await githubStage({
    DESCRIPTION: "Package: lab\nRoxygenNote: 7.3.2\n",
    "R/dose.R": "#' Dose\n#' @param mass Defaults to 70.\n#' @export\ndose <- function(mass = 80) mass * 2\n",
    ".github/dose.py":
      'def dose(mass=80):\n    """Dose.\n\n    Args:\n        mass: Defaults to 70.\n    """\n    print(mass)\n',
  });
  await refresh(stage.connection);
  expect(stage.added()).toEqual({ "R/dose.R": "#' @param mass Defaults to 80." });
  expect(stage.double.proposals[0].body).toMatch(/Left to do.*regenerate `man\/`.*may not commit to `.github/s);
});

test("the guide's pages come along, and the branch spares the model their explanations", async () => {
  const stage = await githubStage({
    "a.py": "def _show():\n    print(2)\n",
    ".codegloss.yml": "prose: free\ndocs: { guide: guide }",
  });
  const { model, asked } = scripted();
  const run = async (push?) => (await refresh(stage.connection, await push, { openModel: async () => model })).status;
  expect([await run(), asked.splice(0)]).toEqual(["opened", ["_show"]]);
  expect(Object.values(stage.added()).join()).toContain("Print a number.");
  expect(stage.double.proposals[0].body).toMatch(/`ollama:scripted`, wrote.*2 pages of the code guide/s);
  expect([await run(stage.push({ "notes.md": "Other" })), asked]).toEqual(["unchanged", []]);
  stage.close();
  expect(await run(stage.push({ "notes.md": "More" }))).toBe("declined");
  expect(await run(stage.push(dosing("weight", "load")))).toBe("opened");
});

test("where another push's run opens the request first, this one updates it", async () => {
  const { github, run } = await drifted();
  const theirs = { number: 8, state: "open", login: "github-actions[bot]", branch: DOCS_BRANCH, target: "main" };
  github.fail(/^POST \/pulls$/, { meanwhile: () => github.proposals.push({ ...theirs, body: "" }) });
  expect(await run()).toBe("updated");
  expect(github.proposals).toMatchObject([{ body: expect.stringContaining("mass") }]);
});

test("a push that needs the workflows permission says so, and one whose check timed out is made again", async () => {
  const { github, first, connection, run } = await drifted();
  github.pushRejections.push(
    "refusing to allow a GitHub App to create or update workflow `.github/workflows/ci.yml` without `workflows` permission",
  );
  expect(await refresh(connection, first)).toMatchObject({
    status: "denied",
    text: expect.stringMatching(/with the "workflows" permission.*Or delete codegloss\/docs/),
  });
  github.pushRejections.push(
    "Unable to determine if workflow can be created or updated due to timeout; `workflows` scope may be required.",
  );
  expect([await run(), github.pushRejections]).toEqual(["opened", []]);
});
