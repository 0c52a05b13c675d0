import { describe, expect, test } from "@jest/globals";
import { DOCS_BRANCH } from "../../../src/forges/proposals.js";
import { testWithGitea } from "../../support/gitea.js";
import { cutting, dosing, TRUE_DOCS } from "../../support/stale-docs.js";
import { giteaStage, githubStage, gitlabStage, refresh } from "./stages.js";

const states = async (stage) => (await stage.requests()).map(({ state }) => state);
const after = async (stage, push) => (await refresh(stage.connection, await push)).status;

describe.each([
  ["GitHub", githubStage, test],
  ["GitLab", gitlabStage, test],
  ["Gitea", giteaStage, testWithGitea],
])("on %s", (_, start: any, test: any) => {
  test("one request is opened, left alone by other pushes, updated in place and closed when it is empty", async () => {
    const stage = await start(TRUE_DOCS);
    const first = await stage.push(cutting(21));
    const denied = await refresh(stage.reader, first);
    expect([denied.status, stage.tip()]).toEqual(["denied", null]);
    expect(await refresh(stage.connection, first)).toMatchObject({
      status: "opened",
      url: expect.stringMatching(/\d$/),
    });
    const opened = [stage.tip(), await stage.requests()];
    expect(await after(stage, stage.push({ "notes.md": "Other" }))).toBe("unchanged");
    expect([stage.tip(), await stage.requests()]).toEqual(opened);

    expect(await after(stage, stage.push(dosing("mass")))).toBe("updated");
    expect(stage.added()).toEqual({ "clean.R": "# Keep those aged 21 or over", "dose.py": "mass : float" });
    expect(await stage.requests()).toMatchObject([{ body: expect.stringMatching(/`dose` in `dose.py`/) }]);

    expect(await after(stage, stage.push(TRUE_DOCS))).toBe("closed");
    expect([stage.tip(), await states(stage)]).toEqual([null, ["closed"]]);
    expect(await after(stage, stage.push(cutting(21)))).toBe("opened");
    expect(await states(stage)).toEqual(["closed", "open"]);
  });

  test("a person's commit is never overwritten, and the merge starts no other request", async () => {
    const stage = await start(TRUE_DOCS);
    await after(stage, stage.push(dosing("mass")));
    stage.edit(DOCS_BRANCH, () => stage.commit({ "NEWS.md": "Mended" }));
    const theirs = stage.tip();
    const push = await stage.push({ "notes.md": "Other" });
    expect([await after(stage, push), await after(stage, push), stage.tip()]).toEqual(["paused", "paused", theirs]);
    expect((await stage.requests())[0].body.match(/stopped updating/g)).toHaveLength(1);

    expect([await after(stage, stage.merge()), await states(stage)]).toEqual(["merged", ["merged"]]);
    expect(await after(stage, stage.push(dosing("mass", "load")))).toBe("opened");
    expect(Object.keys(stage.added())).toEqual(["load.py"]);
  });

  test("a request that a person closed is not made again until the code calls for a new mend", async () => {
    const stage = await start(TRUE_DOCS);
    await after(stage, stage.push(dosing("mass")));
    await stage.close();
    stage.deleteBranch();
    const edited = { "dose.py": `${dosing("mass")["dose.py"]}\n\nRATE = 1\n` };
    expect([await after(stage, stage.push(edited)), stage.tip()]).toEqual(["declined", null]);
    expect(await after(stage, stage.push(dosing("mass", "load")))).toBe("opened");
    expect(await states(stage)).toEqual(["closed", "open"]);
  });
});
