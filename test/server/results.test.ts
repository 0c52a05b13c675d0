import { expect } from "@jest/globals";
import { PNG } from "pngjs";
import { testIn } from "../support/examples.js";
import { hasGitea, startGitea } from "../support/gitea.js";
import { serve, until } from "../support/server/serve.js";
import { CANARY, cleaning, STUDY } from "../support/study.js";

const SECRET = "a webhook secret";
const RECORD = new RegExp(Object.values(CANARY).join("|"));
const check = testIn("R", hasGitea(), "gitea");

let started;

/** A bot on a real Gitea that has reviewed one request. */
async function reviewed(base, head, variables) {
  started ??= startGitea();
  const gitea = await started;
  const env = { ...gitea.env, GITEA_WEBHOOK_SECRET: SECRET, LOG_LEVEL: "trace", ...variables };
  const [server, repository] = await Promise.all([serve(env), gitea.repository(base)]);
  await repository.grant(gitea.bot, "admin");
  await repository.webhook(`${server.url}/api/gitea/webhooks`, SECRET, [
    "pull_request",
    "issue_comment",
    "pull_request_comment",
  ]);
  const pull = await repository.pullRequest(head);
  const ended = (outcome, times = 1) =>
    until(() => server.outcomes().filter((one) => one === outcome).length === times, 300);
  await ended("published");
  const summary = async () => (await pull.comments())[0];
  const assets = async () => repository.api("GET", `/issues/comments/${(await summary()).id}/assets`);
  const download = (url) => fetch(url, { headers: { authorization: `token ${gitea.owner.token}` } });
  return { server, repository, pull, ended, summary, assets, download };
}

check(
  "the bot says which results change and why, and no record reaches a comment or the log",
  async () => {
    const { server, pull, ended, summary, assets } = await reviewed(STUDY, cleaning(21), { CODEGLOSS_RESULTS: "true" });
    const { body } = await summary();
    expect(body.split("\n")[1]).toMatch(/^\*\*codegloss\*\* .*`sleep`.*no longer significant/);
    expect(body).toMatch(/\| Result \| Before \| After \| Because of \|.*\| 120 \| 80[^\n]*`drop_minors\(\)`/s);
    const inline = await pull.inline();
    expect(inline).toMatchObject([{ path: "R/clean.R", body: expect.stringMatching(/\| Result \|.*`sleep`.*p = /s) }]);
    expect([body.includes("effect.png"), await assets()]).toEqual([true, []]);

    await pull.comment("/gloss results");
    await ended("answered");
    expect((await pull.comments()).at(-1).body).toMatch(/no longer significant.*\| 120 \| 80/s);

    const writes = () => server.logs.filter(({ msg }) => /^About to/.test(msg)).length;
    const before = writes();
    await pull.comment("/gloss explain");
    await ended("answered", 2);
    expect([before > 0, writes()]).toEqual([true, before]);
    expect(JSON.stringify([await pull.comments(), await pull.inline(), server.logs, server.stderr])).not.toMatch(
      RECORD,
    );
  },
  400_000,
);

check(
  "with results.show: values the figure is attached before and after, and a push replaces only what changed",
  async () => {
    const base = { ...STUDY, ".codegloss.yml": "results:\n  enabled: true\n  show: values\n" };
    const { pull, ended, summary, assets, download } = await reviewed(base, cleaning(21), {});
    const urls = async () => [...(await summary()).body.matchAll(/!\[\w+\]\((.+?)\)/g)].map(([, url]) => url);
    const first = await urls();
    const pictures = await Promise.all(
      first.map(async (url) => PNG.sync.read(Buffer.from(await (await download(url)).arrayBuffer()))),
    );
    expect(pictures.map(({ width }) => width)).toEqual([320, 320]);
    expect(pictures[0].data.equals(pictures[1].data)).toBe(false);
    expect((await fetch(first[0])).ok).toBe(false);

    await pull.push(cleaning(40));
    await ended("published", 2);
    const second = await urls();
    expect([second[0], second[1] === first[1]]).toEqual([first[0], false]);
    expect((await assets()).map(({ browser_download_url }) => browser_download_url).sort()).toEqual(second.sort());
  },
  400_000,
);

function notebook(age, output) {
  const cell = (source, text) => ({
    cell_type: "code",
    outputs: [{ name: "stdout", output_type: "stream", text: [text] }],
    source: [source],
  });
  const cells = [
    cell('import pandas as pd\nd = pd.read_csv("d.csv")', "loaded"),
    cell(`d = d[d.age >= ${age}]\nprint(d.ok.mean())`, output),
  ];
  return { "a.ipynb": JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 4 }, null, 1) };
}

check(
  "a notebook's link leads to its line in the JSON, and its stored output is compared",
  async () => {
    const head = notebook(21, "0.87");
    const { repository, pull, summary } = await reviewed(notebook(18, "0.96"), head, {});
    const { body } = await summary();
    const line = head["a.ipynb"].split("\n").findIndex((text) => text.includes("d.age >= 21")) + 1;
    expect(body).toContain(`(${repository.url}/src/commit/${pull.head}/a.ipynb?display=source#L${line})`);
    expect(body).toMatch(/0\.96.*0\.87/);
  },
  400_000,
);
