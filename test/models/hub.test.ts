import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { describe, expect, test } from "@jest/globals";
import { hubSource } from "../../src/models/embedded/hub.js";
import { certify } from "../support/certificate.js";
import { testWith } from "../support/needs.js";
import { hidden, startProxy } from "../support/proxy.js";
import { temporaryFolder } from "../support/repository.js";
import { closedUrl, fixture, open, serve, serveHub, settingsFor, unavailable } from "./support.js";

const COMMIT = "ab".repeat(20);
const WEIGHTS = Buffer.from("0123456789".repeat(100));
const SHA256 = createHash("sha256").update(WEIGHTS).digest("hex");

/** As the hub does it, a large file is described in a redirect to another host, where `store` answers. */
async function downloaded(store) {
  let count = 0;
  const storage = await serve((request, response) => store(response, ++count, request));
  const described = { location: `${storage.url}/blob`, "x-linked-etag": `"${SHA256}"`, "x-linked-size": 1000 };
  const hub = await serve((_, response) => response.writeHead(302, described).end());
  const source = hubSource("acme/tiny", await settingsFor({ HF_ENDPOINT: hub.url }));
  return buffer(source.bytes("model.safetensors")).finally(source.close);
}

function dropAfter(count, response, etag = '"one"') {
  response.writeHead(200, { etag }).write(WEIGHTS.subarray(0, count), () => response.socket.end());
}

async function opened(intercept, env = {}) {
  const hub = await serveHub(fixture("tiny-llama"), intercept);
  await open("embedded:acme/tiny", await settingsFor({ HF_ENDPOINT: hub.url, ...env }));
  return hub.requests;
}

test("reads every file at the commit that the branch first stood for", async () => {
  const requests = await opened(
    (file, { url }, response) => {
      const location = `/api/resolve-cache/${COMMIT}/${file}`;
      return url.includes("/main/") && response.writeHead(307, { location, "x-repo-commit": COMMIT }).end();
    },
    { HF_TOKEN: "hf_test" },
  );
  expect(requests.flatMap(({ url }) => (url.includes(COMMIT) ? [] : url))).toEqual([
    "/acme/tiny/resolve/main/config.json",
  ]);
  expect(new Set(requests.map(({ authorization }) => authorization))).toEqual(new Set(["Bearer hf_test"]));
});

describe("a large file", () => {
  test("is held to the checksum that the hub gives", async () => {
    expect(await downloaded((response) => response.end(WEIGHTS))).toEqual(WEIGHTS);
    expect(await unavailable(downloaded((response) => response.end(Buffer.alloc(1000))))).toMatch(/wrong checksum/);
  });

  test.each([
    ["ignores the range", (response) => response.writeHead(200, { etag: '"one"' }).end(WEIGHTS)],
    [
      "starts before the range",
      (response) => response.writeHead(206, { "content-range": "bytes 256-999/1000" }).end(WEIGHTS.subarray(256)),
    ],
  ])("is resumed from a server that %s", async (_, resume) => {
    expect(await downloaded((response, count) => (count > 1 ? resume(response) : dropAfter(333, response)))).toEqual(
      WEIGHTS,
    );
  });

  test("is resumed after a reply that ends early without an error", async () => {
    const store = (response, count) =>
      count > 1 ? response.writeHead(206).end(WEIGHTS.subarray(333)) : response.end(WEIGHTS.subarray(0, 333));
    expect(await downloaded(store)).toEqual(WEIGHTS);
  });

  test("is whole if the connection drops after its last byte", async () => {
    const store = (response, count) => (count > 1 ? response.writeHead(416).end() : dropAfter(1000, response));
    expect(await downloaded(store)).toEqual(WEIGHTS);
  });

  test("is not pieced together from two versions", async () => {
    const store = (response, count) =>
      count > 1 ? response.writeHead(200, { etag: '"two"' }).end(WEIGHTS) : dropAfter(333, response);
    expect(await unavailable(downloaded(store))).toMatch(/the connection dropped/);
  });

  test("is not taken for absent when its storage refuses", async () => {
    expect(await unavailable(downloaded((response) => response.writeHead(404).end()))).toMatch(/storage .* firewall/);
  });
});

test.each([
  [403, { "x-error-code": "GatedRepo" }, /accept its terms on the hub/],
  [404, { "x-error-code": "RevisionNotFound" }, /lacks the revision/],
  [404, { "x-error-code": "EntryNotFound" }, /it has no config.json. Give .* as safetensors/],
  [401, { "x-error-message": "Invalid credentials in Authorization header" }, /HF_TOKEN is not valid/],
  [429, { ratelimit: '"resolvers";r=0;t=400' }, /try again in 400 s, or set HF_TOKEN/],
  [429, { "retry-after": "900" }, /try again in 900 s/],
  [302, { location: "/again" }, /too many redirects/],
])("status %i with %j gets its own remedy", async (status, headers, message) => {
  expect(await unavailable(opened((_, __, response) => response.writeHead(status, headers).end()))).toMatch(message);
});

test.each([
  [429, { ratelimit: '"resolvers";r=0;t=1' }],
  [408, {}],
  [502, { ratelimit: '"resolvers";r=2999;t=400' }],
])("status %i with %j is tried again", async (status, headers) => {
  let count = 0;
  const requests = await opened((_, __, response) => ++count === 1 && response.writeHead(status, headers).end());
  expect(requests.slice(0, 2)).toMatchObject([{ file: "config.json" }, { file: "config.json" }]);
});

test("a mirror's login in HF_ENDPOINT is sent", async () => {
  const hub = await serveHub(fixture("tiny-llama"));
  await open("embedded:acme/tiny", await settingsFor({ HF_ENDPOINT: hub.url.replace("//", "//ann:pw@") }));
  expect(hub.requests[0].authorization).toBe(`Basic ${btoa("ann:pw")}`);
});

describe("behind a proxy", () => {
  const openWith = async (env) => open("embedded:acme/tiny", await settingsFor(env));

  test("it is the only way to the hub, unless NO_PROXY names that", async () => {
    const [hub, proxy] = [await serveHub(fixture("tiny-llama")), await startProxy({ login: "ann:p%40ss" })];
    await openWith({ HF_ENDPOINT: hidden(hub.url), HTTP_PROXY: proxy.url, NO_PROXY: "example.invalid" });
    expect(proxy.seen.splice(0)).toHaveLength(hub.requests.length);
    await openWith({ HF_ENDPOINT: hub.url, HTTP_PROXY: proxy.url, NO_PROXY: "example.invalid, 127.0.0.1" });
    await openWith({ HF_ENDPOINT: hub.url, HTTP_PROXY: proxy.url, NO_PROXY: "127.0.0.0/8" });
    expect(proxy.seen).toEqual([]);
  });

  testWith("openssl")("HTTPS goes by a tunnel, and the certificate is still checked", async () => {
    const hub = await serve((_, response) => response.end(), certify(temporaryFolder()));
    const proxy = await startProxy({ tunnels: true });
    const message = await unavailable(openWith({ HF_ENDPOINT: hidden(hub.url), HTTPS_PROXY: proxy.url }));
    expect([message, proxy.seen[0]]).toEqual([
      expect.stringContaining("NODE_EXTRA_CA_CERTS"),
      expect.stringMatching(/^CONNECT forge.invalid:/),
    ]);
  });

  test.each([
    ["is down", closedUrl, /\(ECONNREFUSED\)\. Check HTTPS_PROXY/],
    ["is no URL", async () => "http://ann:50%@[", /not an http\(s\) URL\)\. Check HTTPS_PROXY/],
    ["refuses", async () => (await startProxy()).url, /the proxy answered with status 403\)\. Check HTTPS_PROXY/],
    ["wants a login", async () => (await startProxy({ login: "a:b" })).host, /status 407\)\. Put its login/],
  ])("one that %s is named as the cause", async (_, start, message) => {
    const HF_ENDPOINT = (await closedUrl()).replace("http", "https");
    expect(await unavailable(openWith({ HF_ENDPOINT, HTTPS_PROXY: await start() }))).toMatch(message);
  });
});
