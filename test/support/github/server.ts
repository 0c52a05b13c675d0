import { buffer } from "node:stream/consumers";
import { serveGit } from "./git.js";
import { operationOf } from "./openapi.js";
import { proposalRoutesOf } from "./proposals.js";
import { graphqlReply, Refusal, routesOf } from "./routes.js";

export const TOKENS = {
  "workflow-token": { login: "github-actions[bot]", access: "write" },
  "read-only-token": { login: "github-actions[bot]", access: "read" },
  "contents-only-token": { login: "github-actions[bot]", access: "contents" },
  "pushing-token": { login: "github-actions[bot]", access: "write", pushes: true },
  "app-token": { login: "explainer[bot]", access: "write" },
  "pushing-app-token": { login: "explainer[bot]", access: "write", pushes: true },
  "personal-token": { login: "maintainer", access: "write", pushes: true },
};

const packet = (text) => (text.length + 4).toString(16).padStart(4, "0") + text;

function sendJson(response, status, json, headers = {}) {
  response.writeHead(status, { "content-type": "application/json; charset=utf-8", ...headers });
  response.end(JSON.stringify(json));
}

function pageOf(items, url, pageSize) {
  const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), pageSize);
  const page = Number(url.searchParams.get("page") ?? 1);
  const next = new URL(url);
  next.searchParams.set("page", String(page + 1));
  const headers = page * size < items.length ? { link: `<${next}>; rel="next"` } : {};
  return { value: items.slice((page - 1) * size, page * size), headers };
}

function match(routes, method, path) {
  for (const route of Object.keys(routes)) {
    const pattern = route.replace(
      /\{(\w+)\}/g,
      (_, name) => `(?<${name}>${/_(id|number)$/.test(name) ? "\\d" : "[^/]"}+)`,
    );
    const found = new RegExp(`^${pattern}$`).exec(`${method} ${path}`);
    if (found) return { route, parameters: { ...found.groups } };
  }
  return null;
}

export function handlerOf(state) {
  const routes = { ...routesOf(state), ...proposalRoutesOf(state) };

  function rest(method, url, caller, body) {
    const matched =
      url.href.startsWith(state.apiUrl) && match(routes, method, url.href.slice(state.apiUrl.length).split("?")[0]);
    if (!matched) throw new Error(`no route for ${method} ${url.pathname}`);
    const { route, parameters } = matched;
    const { owner, repo, pull_number, issue_number } = parameters as any;
    const number = Number(pull_number ?? issue_number ?? state.pull.number);
    const isKnown = [state.pull, ...state.proposals].some((pull) => pull.number === number);
    if ((owner && `${owner}/${repo}` !== state.fullName) || !isKnown) {
      throw new Refusal(404, "Not Found");
    }
    const operation = operationOf(route);
    const faults = operation.requestFaults(url.searchParams, body);
    if (faults.length > 0) throw new Error(`${route}: ${faults.join("; ")}`);
    if (caller.access === "contents" || (method !== "GET" && caller.access !== "write")) {
      throw new Refusal(403, "Resource not accessible by integration");
    }

    const result = routes[route]({ ...parameters, login: caller.login, query: url.searchParams, body });
    const { value, headers } = Array.isArray(result)
      ? pageOf(result, url, state.pageSize)
      : { value: result, headers: {} };
    const reply = operation.reply(value);
    if (reply.faults.length > 0) throw new Error(`the double's reply to ${route}: ${reply.faults.join("; ")}`);
    return { status: operation.status, json: reply.json, headers };
  }

  function api(request, url, bytes) {
    const caller = TOKENS[request.headers.authorization?.replace(/^(token|bearer) /i, "")];
    if (!caller) throw new Refusal(401, "Bad credentials");
    const body = bytes.length > 0 ? JSON.parse(bytes.toString()) : undefined;
    const isGraphql = url.href === state.graphqlUrl;
    const line = `${request.method} ${url.pathname.replace(/^.*\/repos\/[^/]+\/[^/]+/, "")}`;
    (request.method === "GET" || isGraphql ? state.reads : state.writes).push(line);

    const fault = state.faults.find(({ on, times }) => times > 0 && on.test(line));
    if (fault) fault.times--;
    fault?.meanwhile?.();
    const answer = () => {
      if (!isGraphql) return rest(request.method, url, caller, body);
      state.queries.push({ ...body, reply: graphqlReply(state, caller.login, body) });
      return { status: 200, json: state.queries.at(-1).reply };
    };
    if (!fault?.status) return answer();
    if (fault.afterWriting) answer();
    if (fault.status === "hang up") request.socket.destroy();
    return {
      status: Number(fault.status) || 500,
      json: { message: fault.message ?? "Server Error" },
      headers: fault.headers,
    };
  }

  async function smartHttp(request, url, bytes, response) {
    const credentials = Buffer.from(request.headers.authorization?.replace(/^basic /i, "") ?? "", "base64");
    const caller = TOKENS[credentials.toString().split(":")[1]];
    const isPush = url.href.endsWith("git-receive-pack");
    if (!caller) return response.writeHead(401, { "www-authenticate": 'Basic realm="GitHub"' }).end();
    if (isPush && !caller.pushes) {
      return response.writeHead(403, { "content-type": "text/plain" }).end("Write access to repository not granted.");
    }
    if (isPush && request.method === "POST" && state.pushRejections.length > 0) {
      const ref = /refs\/[^\0]+/.exec(bytes.toString("latin1"));
      const report = `${packet("unpack ok\n")}${packet(`ng ${ref} ${state.pushRejections.shift()}\n`)}0000`;
      const headers = { "content-type": "application/x-git-receive-pack-result" };
      return response.writeHead(200, headers).end(`${packet(`\x01${report}`)}0000`);
    }
    if (isPush && request.method === "POST") state.writes.push(`PUSH ${/refs\/[^\0]+/.exec(bytes.toString("latin1"))}`);
    await serveGit(state.root, url, request, bytes, response, caller.login);
  }

  return async (request, response) => {
    const url = new URL(request.url, state.serverUrl);
    const bytes = await buffer(request);
    if (url.pathname.includes(".git/")) {
      await smartHttp(request, url, bytes, response);
      return;
    }
    try {
      const { status, json, headers }: any = api(request, url, bytes);
      sendJson(response, status, json, headers);
    } catch (error) {
      if (!(error instanceof Refusal)) state.violations.push(error.message);
      sendJson(response, error.status ?? 400, { message: error.message, errors: error.errors });
    }
  };
}
