import { buffer } from "node:stream/consumers";
import { serveGit } from "../github/git.js";
import { Refusal } from "../github/routes.js";
import { proposalRoutesOf } from "./proposals.js";
import { routesOf, USERS } from "./routes.js";

const TOKENS = {
  "bot-token": { user: USERS.bot, writes: true },
  "maintainer-token": { user: USERS.maintainer, writes: true },
  "reporter-token": { user: USERS.reporter, writes: true },
  "read-api-token": { user: USERS.bot, writes: false },
};

function pageOf(items, query, pageSize) {
  const size = Math.min(Number(query.get("per_page") ?? 20), pageSize);
  const page = Number(query.get("page") ?? 1);
  const headers = { "x-next-page": page * size < items.length ? String(page + 1) : "" };
  return { status: 200, json: items.slice((page - 1) * size, page * size), headers };
}

/** JSON, or a form whose files have been read. */
async function bodyOf({ headers }, bytes) {
  if (!headers["content-type"]?.startsWith("multipart/")) return bytes.length > 0 ? JSON.parse(bytes) : undefined;
  const form: any = await new Response(bytes, { headers: { "content-type": headers["content-type"] } }).formData();
  const read = async ([field, file]) => [field, { name: file.name, content: Buffer.from(await file.arrayBuffer()) }];
  return Object.fromEntries(await Promise.all([...form].map(read)));
}

export function handlerOf(state) {
  const routes = Object.entries<any>({ ...routesOf(state), ...proposalRoutesOf(state) }).map(([route, answer]) => ({
    pattern: new RegExp(`^${route.replace(/:(\w+)/g, "(?<$1>[^/]+)")}$`),
    answer,
  }));

  function rest(line, query, caller, body) {
    const route = routes.find(({ pattern }) => pattern.test(line));
    if (!route) throw new Error(`no route for ${line}`);
    const parts = Object.entries(route.pattern.exec(line).groups ?? {});
    const call = Object.fromEntries(parts.map(([name, value]) => [name, decodeURIComponent(value)]));
    const { project = String(state.project.id), iid = state.merge.iid } = call;
    const isKnown = [String(state.project.id), state.project.path_with_namespace].includes(project);
    const numbers = [state.merge.iid, ...state.proposals.map(({ number }) => number)];
    if (!isKnown || !numbers.includes(Number(iid))) throw new Refusal(404, "404 Not found");
    if (!line.startsWith("GET") && !caller.writes) throw new Refusal(403, "insufficient_scope");

    const json = route.answer({ ...call, ...caller, query, body });
    if (Array.isArray(json)) return pageOf(json, query, state.pageSize);
    return { status: json ? (line.startsWith("POST") ? 201 : 200) : 204, json };
  }

  function api(request, url, body) {
    const caller = TOKENS[request.headers["private-token"]];
    if (!caller) throw new Refusal(401, "401 Unauthorized");
    const line = `${request.method} ${url.pathname.replace(/^\/api\/v4(?=\/)/, "")}`;
    const short = line.replace(/\/projects\/\d+\/merge_requests/, "");
    (request.method === "GET" ? state.reads : state.writes).push(short);

    const answer = () => rest(line, url.searchParams, caller, body);
    const fault = state.faults.find(({ on, times }) => times > 0 && on.test(short));
    if (fault) fault.times--;
    fault?.meanwhile?.();
    if (!fault?.status) return answer();
    if (fault.afterWriting) answer();
    if (fault.status === "hang up") request.socket.destroy();
    return { status: Number(fault.status) || 500, json: { message: fault.message ?? "Error" }, headers: fault.headers };
  }

  async function smartHttp(request, url, bytes, response) {
    const caller = TOKENS[atob(request.headers.authorization?.replace(/^basic /i, "") ?? "").split(":")[1]];
    if (!caller) return response.writeHead(401, { "www-authenticate": 'Basic realm="GitLab"' }).end();
    const mayPush = caller.writes && caller.user.level >= 30;
    if (url.href.endsWith("git-receive-pack") && !mayPush) return response.writeHead(403).end();
    await serveGit(state.root, url, request, bytes, response, "someone");
  }

  return async (request, response) => {
    const bytes = await buffer(request);
    const send = ({ status, json, headers }: any) =>
      response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(json));
    try {
      if (!request.url.startsWith(`${state.subPath}/`)) throw new Error(`${request.url} is outside GitLab`);
      const url = new URL(request.url.slice(state.subPath.length), state.url);
      if (url.pathname.includes(".git/")) await smartHttp(request, url, bytes, response);
      else send(api(request, url, await bodyOf(request, bytes)));
    } catch (error) {
      if (!(error instanceof Refusal)) state.violations.push(error.message);
      send({ status: error.status ?? 404, json: { message: error.message } });
    }
  };
}
