import { giteaHost } from "../forges/gitea/host.js";
import { gitlabHost } from "../forges/gitlab/host.js";
import type { Host } from "../forges/host.js";
import type { ForgeName } from "./queue/work.js";

/** The forges, other than GitHub, that the operator has given a token for. */
export function hostsFrom(env: NodeJS.ProcessEnv): Map<ForgeName, Host> {
  const hosts = [["gitlab", gitlabHost(env)] as const, ["gitea", giteaHost(env)] as const];
  return new Map(hosts.flatMap(([name, host]) => (host ? [[name, host] as const] : [])));
}
