import { expect, test } from "@jest/globals";
import { UsageError } from "../../src/errors.js";
import { ForgeUnavailable, Misconfigured } from "../../src/forges/forge.js";
import { findAccount } from "../../src/forges/gitlab/connection.js";
import { gitlabAccessFrom } from "../../src/forges/gitlab/settings.js";
import { retrying } from "../../src/forges/retry.js";
import { networkFrom, remoteAt } from "../../src/forges/shared/network.js";
import { fetchCommit } from "../../src/git/fetch.js";
import { proxyFor } from "../../src/proxies.js";
import { closedUrl } from "../models/support.js";
import { connect } from "../support/github/connect.js";
import { startGitHub } from "../support/github/double.js";
import { startGitLab } from "../support/gitlab/double.js";
import { testWith } from "../support/needs.js";
import { startProxy } from "../support/proxy.js";
import { temporaryFolder } from "../support/repository.js";

const routeOf = (env, url) => proxyFor(networkFrom(env, [url]), url)?.url;
const failureOf = (env) => findAccount(gitlabAccessFrom(env), () => {}).catch((error) => error);

test.each([
  [{ HTTPS_PROXY: "http://a:1", HTTP_PROXY: "http://b:1" }, "https://x.org", "http://a:1"],
  [{ HTTPS_PROXY: "http://a:1", HTTP_PROXY: "b:1" }, "http://x.org", "http://b:1"],
  [{ HTTPS_PROXY: "http://a:1", https_proxy: "http://c:1" }, "https://x.org", "http://c:1"],
  [{ HTTPS_PROXY: "http://a:1", https_proxy: "" }, "https://x.org", "http://a:1"],
  [{ HTTP_PROXY: "http://b:1" }, "https://x.org", undefined],
  [{ HTTPS_PROXY: "socks5://a:1", no_proxy: "x.org" }, "https://x.org", undefined],
])("with %j, the way to %s is %s", (env, url, proxy) => {
  expect(routeOf(env, url)).toBe(proxy);
});

test.each([
  ["*", "git.lab.org", true],
  ["other.org, LAB.org", "git.lab.org", true],
  [".lab.org", "lab.org", true],
  ["*.lab.org", "git.lab.org", true],
  ["lab.org", "biolab.org", false],
  ["lab.org:443", "lab.org", true],
  ["lab.org:8443", "lab.org", false],
  ["10.0.0.0/8", "10.2.3.4", true],
  ["10.0.0.0/8,10.0.0.0/99,nonsense/8", "11.2.3.4", false],
  ["3.4", "10.2.3.4", false],
  ["::1", "[::1]:3000", true],
  ["[::1]:3000", "[::1]:3000", true],
  ["fd00::/8", "[fd00::5]", true],
])("NO_PROXY=%s covers %s: %s", (NO_PROXY, host, isCovered) => {
  expect(routeOf({ HTTPS_PROXY: "proxy:1", NO_PROXY }, `https://${host}`) === undefined).toBe(isCovered);
});

test.each(["http://me:secret@", "socks5://me:secret@proxy:1", "http://me:secret%@proxy:1"])(
  "the proxy %s is refused, and its password is not repeated",
  (HTTPS_PROXY) => {
    const reading = () => networkFrom({ HTTPS_PROXY }, ["https://x.org"]);
    expect(reading).toThrow(UsageError);
    expect(reading).toThrow(/^HTTPS_PROXY must be an http(?!.*secret).*add x\.org to NO_PROXY\.$/);
  },
);

test("git keeps its own settings where no variable names a proxy", () => {
  expect(remoteAt("https://x.org/a.git", "", "", networkFrom({}, [])).proxy).toBeUndefined();
});

test("a wrong proxy or address is named in one line, with the remedy", async () => {
  const [gitlab, proxy, closed] = [
    await startGitLab({}, {}),
    await startProxy({ login: "me:right" }),
    await closedUrl(),
  ];
  const said = async (variables) => {
    const error = await failureOf({ ...gitlab.env, ...variables });
    expect([error.constructor, error.message]).toEqual([Misconfigured, expect.not.stringMatching(/\n|right|wrong/)]);
    return error.message;
  };
  expect(await said({ GITLAB_URL: closed })).toMatch(/ECONNREFUSED.*Check GITLAB_URL, and HTTP_PROXY if/);
  expect(await said({ GITLAB_URL: gitlab.url.replace("http", "https") })).toMatch(/does not speak TLS.*GITLAB_URL/);
  expect(await said({ http_proxy: closed })).toMatch(/through the proxy at .*ECONNREFUSED.*Check http_proxy.*NO_PROXY/);
  expect(await said({ HTTP_PROXY: `http://me:wrong@${proxy.host}` })).toMatch(
    /wants a valid login. Put it in HTTP_PROXY/,
  );
  expect(await said({ HTTP_PROXY: proxy.url, GITLAB_URL: closed })).toMatch(/which answered 502. Check GITLAB_URL/);
  const secure = { GITLAB_URL: "https://forge.invalid" };
  expect(await said({ ...secure, HTTPS_PROXY: proxy.url })).toMatch(/answered 403.*add forge.invalid to NO_PROXY/);
  expect(await said({ ...secure, HTTPS_PROXY: proxy.host })).toMatch(/wants a valid login. Put it in HTTPS_PROXY/);
});

test("a proxy's refusal is not taken for GitHub's, and is an outage once GitHub has answered", async () => {
  const [github, proxy] = [await startGitHub({}, {}), await startProxy()];
  const { forge, project } = connect({ ...github, env: { ...github.env, HTTP_PROXY: proxy.url } });
  let tries = 0;
  const asking = () => retrying(() => forge.request().finally(() => tries++), [0, 0, 0]).catch((error) => error);
  proxy.refusal = 403;
  expect([(await asking()).message, tries]).toEqual([expect.stringMatching(/^GitHub at .* proxy .* 403/), 2]);
  proxy.refusal = 502;
  await expect(fetchCommit(temporaryFolder(), project.remote, "HEAD", "head")).rejects.toThrow(
    `502. Check the proxy at ${proxy.host}, or add 127.0.0.1 to NO_PROXY.`,
  );

  proxy.refusal = 0;
  expect(await asking()).toMatchObject({ open: true });
  [proxy.refusal, tries] = [502, 0];
  expect([(await asking()).constructor, tries]).toEqual([ForgeUnavailable, 4]);
});

testWith("openssl")("a certificate that is not trusted is named, by the API and by git", async () => {
  const [gitlab, proxy] = [await startGitLab({}, {}, { tls: true }), await startProxy({ tunnels: true })];
  expect((await failureOf(gitlab.env)).message).toMatch(/not trusted\. Name its CA in NODE_EXTRA_CA_CERTS\.$/);
  expect((await failureOf({ ...gitlab.env, HTTPS_PROXY: proxy.url })).message).toContain("a proxy which inspects TLS");
  await expect(fetchCommit(temporaryFolder(), gitlab.connect().project.remote, "HEAD", "head")).rejects.toThrow(
    /^Cannot fetch .*certificate.* Name its CA in NODE_EXTRA_CA_CERTS.*$/,
  );
});
