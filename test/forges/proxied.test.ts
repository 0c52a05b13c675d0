import { describe, expect, test } from "@jest/globals";
import { runAction } from "../support/action.js";
import { codegloss } from "../support/cli.js";
import { ANSWER, startOllama } from "../support/counting-ollama.js";
import { startGitea, testWithGitea } from "../support/gitea.js";
import { startGitHub } from "../support/github/double.js";
import { BASE, HEAD } from "../support/github/samples.js";
import { startGitLab } from "../support/gitlab/double.js";
import { testWith } from "../support/needs.js";
import { hidden, startProxy } from "../support/proxy.js";
import { temporaryFolder } from "../support/repository.js";
import { startApp } from "../support/server/app.js";
import { serve, until } from "../support/server/serve.js";

const SECRET = "a webhook secret";
const EXPLAINED = [{ body: expect.stringContaining(ANSWER) }];

let started;
const sharedGitea = () => (started ??= startGitea());

/** Both schemes get the proxy, so that a prompt would take it if anything let it. */
async function behindProxy(options?) {
  const [proxy, ollama] = [await startProxy({ login: "me:p%40ss", ...options }), await startOllama()];
  const env = {
    HTTP_PROXY: proxy.url,
    HTTPS_PROXY: proxy.url,
    OLLAMA_HOST: ollama.host,
    CODEGLOSS_MODEL: "ollama:test",
  };
  const hosts = () => [...new Set(proxy.seen.map((line) => /(?: |\/\/)([\w.]+):\d/.exec(line)[1]))];
  return { proxy, env, hosts };
}

const post = (number, variables) => codegloss(["review", "--post", "--pr", number], temporaryFolder(), variables);

describe("with a proxy as the only way to the forge, and no prompt sent through it", () => {
  testWith("openssl")("the Action publishes to an Enterprise Server with a private CA", async () => {
    const github = await startGitHub(BASE, HEAD, { enterprise: true, tls: true });
    const { env, hosts } = await behindProxy({ tunnels: true });
    const variables = { ...hidden(github.env), ...env, NODE_EXTRA_CA_CERTS: github.caFile };
    const { code, stdout, outputs } = await runAction({ ...github, env: variables });
    expect([code, outputs.status, hosts()]).toEqual([0, "published", ["forge.invalid"]]);
    expect(github.inline).toMatchObject(EXPLAINED);
    expect(stdout).not.toMatch(/p(@|%40)ss/);
  });

  test("--post publishes to GitHub and GitLab", async () => {
    const [github, gitlab] = [await startGitHub(BASE, HEAD), await startGitLab(BASE, HEAD)];
    const { env, hosts } = await behindProxy();
    await post("7", { ...hidden(github.env), GITHUB_TOKEN: "personal-token", ...env });
    await post("7", { ...hidden(gitlab.env), GITLAB_PROJECT: "42", ...env });
    expect([github.inline, gitlab.inline(), hosts()]).toMatchObject([EXPLAINED, EXPLAINED, ["forge.invalid"]]);
  });

  test("serve publishes as a GitHub App and to GitLab", async () => {
    const [app, gitlab] = [await startApp(), await startGitLab(BASE, HEAD)];
    const { env, hosts } = await behindProxy();
    const server = await serve({ ...hidden({ ...app.env, ...gitlab.env }), GITLAB_WEBHOOK_SECRET: SECRET, ...env });
    const github = await app.repository(BASE, HEAD);
    await server.send(github.delivery());
    const delivery = {
      method: "POST",
      headers: { "x-gitlab-token": SECRET },
      body: JSON.stringify(gitlab.mergeEvent()),
    };
    await server.send(delivery, "/api/gitlab/webhooks");
    await server.idle();
    expect([github.inline, gitlab.inline(), hosts()]).toMatchObject([EXPLAINED, EXPLAINED, ["forge.invalid"]]);
    expect(server.logs.filter(({ msg }) => msg === "The token works.")).toHaveLength(2);
    expect(JSON.stringify(server.logs)).not.toMatch(/p(@|%40)ss/);
  });

  testWithGitea("--post and serve publish to a real Gitea", async () => {
    const gitea = await sharedGitea();
    const { env, hosts } = await behindProxy();
    const variables = { ...hidden(gitea.env), ...env };
    const repository = await gitea.repository(BASE);
    const first = await repository.pullRequest(HEAD);
    await post(String(first.number), { ...variables, GITEA_REPOSITORY: repository.path });
    expect(await first.inline()).toMatchObject(EXPLAINED);

    const server = await serve({ ...variables, GITEA_WEBHOOK_SECRET: SECRET });
    await repository.webhook(`${server.url}/api/gitea/webhooks`, SECRET, ["pull_request"]);
    const second = await repository.pullRequest(HEAD);
    await until(() => server.outcomes().includes("published"));
    expect([await second.inline(), hosts()]).toMatchObject([EXPLAINED, ["forge.invalid"]]);
  });
});

test("a forge in NO_PROXY is reached directly, by the API and by git", async () => {
  const github = await startGitHub(BASE, HEAD);
  const { proxy, env } = await behindProxy();
  // Git's curl reads `http_proxy`, and knows no port in an exception.
  const variables = { ...env, http_proxy: proxy.url, NO_PROXY: `lab.org,${new URL(github.serverUrl).host}` };
  await post("7", { ...github.env, GITHUB_TOKEN: "personal-token", ...variables });
  expect([github.inline, proxy.seen]).toMatchObject([EXPLAINED, []]);
});

test("a proxy that wants another login ends the Action with one line", async () => {
  const github = await startGitHub(BASE, HEAD);
  const { proxy } = await behindProxy();
  const { code, stdout } = await runAction({ ...github, env: { ...hidden(github.env), HTTP_PROXY: proxy.host } });
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^::error::.*GitHub at .* wants a valid login.*\n$/)]);
});

testWith("openssl")("a certificate for another name is told in one line", async () => {
  const gitlab = await startGitLab(BASE, HEAD, { tls: true });
  const { env } = await behindProxy({ tunnels: true });
  const GITLAB_URL = gitlab.url.replace("127.0.0.1", "other.invalid");
  const variables = { ...gitlab.env, ...env, GITLAB_URL, GITLAB_PROJECT: "42", NODE_EXTRA_CA_CERTS: gitlab.caFile };
  const { code, stderr } = await post("7", variables);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^.*for another name\. Give GITLAB_URL the name.*\n$/)]);
});
