import type { Logger } from "pino";
import { messageOf } from "../errors.js";
import { giteaHost } from "../forges/gitea/host.js";
import { gitlabHost } from "../forges/gitlab/host.js";
import type { Host } from "../forges/host.js";
import type { ForgeName } from "./queue/work.js";

/** The forges, other than GitHub, that the operator has given a token for. */
export function hostsFrom(env: NodeJS.ProcessEnv): Map<ForgeName, Host> {
  const hosts = [["gitlab", gitlabHost(env)] as const, ["gitea", giteaHost(env)] as const];
  return new Map(hosts.flatMap(([name, host]) => (host ? [[name, host] as const] : [])));
}

/** Tells of a wrong address or token now, and not at the first review. The forge may only be down, so nothing stops. */
export async function checkHosts(hosts: (readonly [ForgeName, Pick<Host, "check">])[], log: Logger): Promise<void> {
  for (const [forge, host] of hosts) {
    await host
      .check((text) => log.info({ forge }, text))
      .then(
        () => log.info({ forge }, "The token works."),
        (error) => log.error({ forge }, messageOf(error)),
      );
  }
}
