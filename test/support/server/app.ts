import { createHmac, generateKeyPairSync, randomUUID, verify } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { buffer } from "node:stream/consumers";
import { afterEach, expect } from "@jest/globals";
import { parse } from "yaml";
import { packagePath } from "../../../src/package-files.js";
import { startGitHub } from "../github/double.js";
import { operationOf } from "../github/openapi.js";

const keys = generateKeyPairSync("rsa", { modulusLength: 2048 });
const SECRET = "a webhook secret";
const [APP_ID, INSTALLATION] = [41, 5];

const MANIFEST = parse(readFileSync(packagePath("app.yml"), "utf8"));

const running = [];
afterEach(() => {
  const stopped = running.splice(0);
  for (const { server } of stopped) server.close().closeAllConnections();
  expect(stopped.flatMap(({ app }) => app.violations)).toEqual([]);
});

export function signed(name, payload, { id = randomUUID(), secret = SECRET } = {}) {
  const body = typeof payload === "string" ? payload : JSON.stringify(payload);
  const headers = {
    "content-type": "application/json",
    "x-github-event": name,
    "x-github-delivery": id,
    "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
  };
  return { method: "POST", headers, body };
}

function isAppsOwn(jwt) {
  const [header, claims, signature = ""] = jwt.split(".");
  return verify("sha256", Buffer.from(`${header}.${claims}`), keys.publicKey, Buffer.from(signature, "base64url"));
}

/**
 * A GitHub Enterprise Server with the app installed. It gives out tokens and keeps check runs itself, and passes the
 * rest to one double for each repository. A token that is used on another repository fails the test.
 */
export async function startApp() {
  const repositories = [];
  const tokens = new Map();
  const app: any = {
    tokens,
    violations: [],
    down: false,
    permissions: { ...MANIFEST.default_permissions },
    events: MANIFEST.default_events,
  };

  function answer(route, url, body, value) {
    const operation = operationOf(route);
    app.violations.push(...operation.requestFaults(url.searchParams, body));
    return [operation.status, value];
  }

  function own(method, url, token, body) {
    const path = url.pathname.replace("/api/v3", "");
    if (path === "/app-manifests/made/conversions") {
      return [201, { id: APP_ID, pem: app.env.PRIVATE_KEY, webhook_secret: SECRET, html_url: "/apps/explainer" }];
    }
    if (path === "/app") {
      if (!isAppsOwn(token)) return [401, { message: "A JSON web token could not be decoded" }];
      return answer("GET /app", url, body, { name: "explainer", permissions: app.permissions, events: app.events });
    }
    if (path === `/app/installations/${INSTALLATION}/access_tokens`) {
      if (!isAppsOwn(token)) return [401, { message: "A JSON web token could not be decoded" }];
      const repository = repositories.find(({ id }) => String(id) === String(body.repository_ids));
      if (!repository) return [422, { message: "There is at least one repository that is not accessible" }];
      const made = `ghs_${randomUUID()}`;
      tokens.set(made, repository);
      return answer("POST /app/installations/{installation_id}/access_tokens", url, body, { token: made });
    }
    if (!path.includes("/check-runs")) return null;
    const { checks } = tokens.get(token);
    const runs = "/repos/{owner}/{repo}/check-runs";
    if (method === "GET") {
      const check_runs = checks.filter(({ head_sha }) => path.includes(head_sha));
      return answer("GET /repos/{owner}/{repo}/commits/{ref}/check-runs", url, body, { check_runs });
    }
    if (method === "POST") return answer(`POST ${runs}`, url, body, checks.push({ ...body, id: checks.length }) && {});
    return answer(`PATCH ${runs}/{check_run_id}`, url, body, Object.assign(checks[path.split("/").at(-1)], body));
  }

  const server = createServer(async (request, response) => {
    const bytes = await buffer(request).catch(() => null);
    if (!bytes || app.down) return request.socket.destroy();
    const url = new URL(request.url, "http://localhost");
    const [scheme, credentials = ""] = request.headers.authorization?.split(" ") ?? [];
    const token = scheme === "Basic" ? atob(credentials).split(":")[1] : credentials;
    const body = request.headers["content-type"]?.includes("json") && bytes.length ? JSON.parse(`${bytes}`) : undefined;
    const reply = own(request.method, url, token, body);
    if (reply)
      return response.writeHead(reply[0], { "content-type": "application/json" }).end(JSON.stringify(reply[1]));

    const repository = tokens.get(token);
    const named = /\/lab\/([\w-]+)/.exec(url.pathname)?.[1];
    if (!repository || (named && named !== repository.name)) {
      app.violations.push(`${url.pathname} was asked for with another token`);
      return response.writeHead(401).end();
    }
    const passed = repository.appPushes ? "pushing-app-token" : "app-token";
    const authorization = scheme === "Basic" ? `Basic ${btoa(`x:${passed}`)}` : `token ${passed}`;
    const target = repository.serverUrl + request.url.replace(`/lab/${named}`, "/lab/survey");
    forward(target, { method: request.method, headers: { ...request.headers, authorization }, agent: false }, (inner) =>
      inner.pipe(response.writeHead(inner.statusCode, inner.headers)),
    )
      .on("error", () => request.socket.destroy())
      .end(bytes);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  running.push({ server, app });

  return Object.assign(app, {
    env: {
      APP_ID: String(APP_ID),
      PRIVATE_KEY: keys.privateKey.export({ type: "pkcs1", format: "pem" }),
      WEBHOOK_SECRET: SECRET,
      GHE_HOST: `127.0.0.1:${(server.address() as any).port}`,
      GHE_PROTOCOL: "http",
      CODEGLOSS_PACE_WRITES: "false",
    },
    /** A double as `startGitHub` gives it, with its check runs and its signed deliveries. */
    async repository(base, head, options = {}) {
      const github = await startGitHub(base, head, { ...options, enterprise: true });
      const id = repositories.push(github);
      const name = `project-${id}`;
      const source = {
        repository: { id, full_name: `lab/${name}`, default_branch: "main" },
        installation: { id: INSTALLATION },
      };
      const delivery = (event = "pull_request", payload = github.pullEvent()) =>
        signed(event, { ...payload, ...source });
      return Object.assign(github, { id, name, checks: [], delivery });
    },
  });
}
