import { expect } from "@jest/globals";
import { DOCS_BRANCH } from "../../src/forges/proposals.js";
import { startGitea, testWithGitea } from "../support/gitea.js";
import { testIf } from "../support/needs.js";
import { serve, until } from "../support/server/serve.js";
import { dosing, TRUE_DOCS } from "../support/stale-docs.js";

const OLLAMA_HOST = process.env.CODEGLOSS_TEST_OLLAMA_HOST;
const SECRET = "a webhook secret";

let started;
const shared = () => (started ??= startGitea());

const scripts = (age, dose) => ({
  "R/clean.R": `drop_minors <- function(df, min_age = ${age}) {\n  df[df$age >= min_age, ]\n}\n`,
  "dose.py": `def dose(weight, rate=${dose}):\n    return weight * rate\n`,
});

(OLLAMA_HOST ? testWithGitea : testIf(false, "CODEGLOSS_TEST_OLLAMA_HOST"))(
  "on a real Gitea with a real model, a second push updates only the comment on what it changed",
  async () => {
    const gitea = await shared();
    const env = { ...gitea.env, GITEA_WEBHOOK_SECRET: SECRET, OLLAMA_HOST, CODEGLOSS_MODEL: "ollama:smollm2-135m" };
    const [server, repository] = await Promise.all([serve(env), gitea.repository(scripts(18, 2))]);
    await repository.webhook(`${server.url}/api/gitea/webhooks`, SECRET);
    const reviewed = (times) =>
      until(() => server.outcomes().filter((outcome) => outcome === "published").length === times);
    const on = (comments, path) => comments.filter((comment) => comment.path === path);

    const pull = await repository.pullRequest(scripts(21, 3));
    await reviewed(1);
    const first = await pull.inline();
    expect(on(first, "R/clean.R")).toMatchObject([{ body: expect.stringContaining("`21` (was `18`)") }]);
    // So small a model may fail every check. Either layer shows that it answered, and so does an answer that is cut off.
    const settled = first.filter(({ body }) => /"layers":\["facts","(explanation|withheld)"/.test(body));
    const cutOff = (await pull.comments()).flatMap(({ body }) => body.match(/No explanation of .* cut off/g) ?? []);
    expect([first.length, settled.length + cutOff.length]).toEqual([2, 2]);

    await pull.push(scripts(21, 4));
    await reviewed(2);
    const second = await pull.inline();
    const written = ({ id, body, updated_at }) => ({ id, body, updated_at });
    expect(on(second, "R/clean.R").map(written)).toEqual(on(first, "R/clean.R").map(written));
    expect(on(second, "dose.py")).toMatchObject([{ body: expect.stringContaining("`4` (was `2`)") }]);
    const summaries = (await pull.comments()).filter(({ body }) => body.includes("codegloss:summary"));
    expect(summaries).toMatchObject([{ body: expect.stringContaining(pull.head) }]);
  },
  400_000,
);

testWithGitea("on a real Gitea a push opens the request, whose own webhooks start no job", async () => {
  const gitea = await shared();
  const env = { ...gitea.env, GITEA_WEBHOOK_SECRET: "a secret" };
  const [server, repository] = await Promise.all([serve(env), gitea.repository(TRUE_DOCS)]);
  await repository.webhook(`${server.url}/api/gitea/webhooks`, env.GITEA_WEBHOOK_SECRET);
  repository.author.commit(dosing("mass"));
  await repository.send("main");
  await until(async () => (await server.metric('codegloss_deliveries_total.*"ignored"')) >= 2);
  await server.idle();
  expect(await repository.api("GET", "/pulls")).toMatchObject([{ head: { ref: DOCS_BRANCH }, comments: 0 }]);
  expect(new Set(server.logs.flatMap(({ task }) => task ?? []))).toEqual(new Set(["refresh"]));
});
