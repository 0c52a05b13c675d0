import { execFileSync } from "node:child_process";
import { describe, expect, test } from "@jest/globals";
import { PNG } from "pngjs";
import { reviewRequest } from "../../src/jobs/review-request.js";
import { settings } from "../support/examples.js";
import { testWithGitea } from "../support/gitea.js";
import { connect } from "../support/github/connect.js";
import { startGitHub } from "../support/github/double.js";
import { startGitLab } from "../support/gitlab/double.js";
import { temporaryFolder } from "../support/repository.js";
import { giteaStage, githubStage, gitlabStage } from "./stages.js";

function png(shade) {
  const image = new PNG({ width: 8, height: 8 });
  for (let at = 0; at < image.data.length; at++) image.data[at] = at % 4 === 3 ? 255 : shade;
  return PNG.sync.write(image);
}

const figure = (shade) => ({ "figures/effect.png": png(shade), "a.R": `f <- function() ${shade}\n` });
const VALUES = { ...figure(0), ".codegloss.yml": "results:\n  show: values\n" };
const urlsIn = (body) => [...body.matchAll(/!\[(?:before|after)\]\((.+?)\)/g)].map(([, url]) => url);

/** Gives the notes of one review, with an empty cache. */
async function review(forge, project, more = {}) {
  const notes = [];
  const job = { forge, project, cacheRoot: temporaryFolder(), dryRun: false, retryPausesMs: [0], ...more };
  const result = await reviewRequest({
    ...job,
    modelsFor: () => ({ openModel: null }),
    note: (text) => notes.push(text),
  } as any);
  expect(result.status).toBe(job.dryRun ? "dry-run" : "published");
  return notes;
}

const ofPictures = (notes) => notes.filter((text) => /picture/.test(text));

describe.each([
  ["the double of GitHub", githubStage, test],
  ["the double of GitLab", gitlabStage, test],
  ["Gitea", giteaStage, testWithGitea],
])("on %s", (_, stageOf, check) => {
  async function started(base) {
    const stage: any = await stageOf(base, figure(120));
    const { connection, number } = stage;
    return {
      ...stage,
      review: (more?) => review(connection.forge(number), connection.project, more),
      urls: async () => urlsIn((await stage.general())[0]),
    };
  }

  check("pictures are stored once, never on a dry run, and follow a push", async () => {
    const stage = await started(VALUES);
    expect(ofPictures(await stage.review({ dryRun: true }))).toEqual(["Would upload 2 pictures."]);
    await stage.review();
    const first = await stage.urls();
    expect(new Set(first).size).toBe(2);
    expect(await stage.review()).toEqual([]);

    await stage.push(figure(240));
    const stored = (await stage.review()).filter((text) => /(upload a|push) picture/.test(text));
    const second = await stage.urls();
    expect([stored.length, second.length, second[1] === first[1]]).toEqual([1, 2, false]);
  });

  check("by default none is stored, even if the report holds some for the operator", async () => {
    const stage = await started(figure(0));
    const notes = await stage.review({ examples: settings({ enabled: false, results: { keepsPictures: true } }) });
    expect([ofPictures(notes), await stage.urls()]).toEqual([[], []]);
    expect((await stage.general())[0]).toContain("effect.png");
  });
});

describe("on GitHub", () => {
  const reviewOn = (github, token) => {
    const { forge, project } = connect(github, token);
    return review(forge, project);
  };
  const inRepository = (github, ...args) => execFileSync("git", ["-C", github.dir, ...args]);
  const refs = (github) => String(inRepository(github, "for-each-ref", "--format=%(refname)", "refs/codegloss"));

  test("the links lead to a commit on a ref that is no branch, which goes when no picture is left", async () => {
    const github = await startGitHub(VALUES, figure(120));
    await reviewOn(github, "pushing-token");
    const files = urlsIn(github.conversation[0].body).map((url) => {
      const [, commit, name] = new RegExp(`^${github.home}/blob/(\\w+)/(.+)\\?raw=true$`).exec(url);
      return inRepository(github, "cat-file", "blob", `${commit}:${name}`).toString("hex");
    });
    expect(files).toEqual([png(0), png(120)].map((content) => content.toString("hex")));
    expect(refs(github)).toBe("refs/codegloss/pictures/7\n");

    github.push({ "figures/effect.png": png(0) });
    await reviewOn(github, "pushing-token");
    expect([refs(github), urlsIn(github.conversation[0].body)]).toEqual(["", []]);
  });

  test.each([
    ["workflow-token", false, "write access to the contents"],
    ["pushing-token", true, "nothing is pushed for a fork"],
  ])("with %s (a fork: %s) the summary is posted without them, and the log says why", async (token, fork, why) => {
    const github = await startGitHub(VALUES, figure(120), { fork });
    expect(await reviewOn(github, token)).toContainEqual(expect.stringContaining(why));
    expect([refs(github), urlsIn(github.conversation[0].body)]).toEqual(["", []]);
    expect(github.conversation[0].body).toContain("effect.png");
  });
});

describe("on GitLab", () => {
  const reviewOn = (gitlab) => {
    const connection = gitlab.connect();
    return review(connection.forge(7), connection.project);
  };
  const shown = (gitlab) => urlsIn(gitlab.general()[0].body).map((url) => gitlab.uploads.get(url).toString("hex"));
  const both = [png(0), png(120)].map((content) => content.toString("hex"));

  test("a refused upload costs that picture, which the next run adds", async () => {
    const gitlab = await startGitLab(VALUES, figure(120));
    gitlab.faults.push({ on: /uploads/, times: 1, status: 413 });
    expect(await reviewOn(gitlab)).toContainEqual(expect.stringContaining("answered 413"));
    expect(shown(gitlab)).toEqual(both.slice(1));
    await reviewOn(gitlab);
    expect([shown(gitlab), gitlab.uploads.size]).toEqual([both, 2]);
  });

  test("another try at the summary uploads nothing again, and a forged address is not repeated", async () => {
    const gitlab = await startGitLab(VALUES, figure(120));
    gitlab.faults.push({ on: /^PUT .*notes/, times: 1, status: 502 });
    await reviewOn(gitlab);
    expect([shown(gitlab), gitlab.uploads.size]).toEqual([both, 2]);

    const [note] = gitlab.general();
    note.body = note.body.replace('":"/uploads/', '":"https://elsewhere.invalid/uploads/');
    await reviewOn(gitlab);
    expect([shown(gitlab), gitlab.general()[0].body.includes("elsewhere")]).toEqual([both, false]);
  });
});
