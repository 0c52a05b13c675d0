import { existsSync } from "node:fs";
import { z } from "zod";
import { UsageError } from "../../errors.js";
import type { Remote } from "../../git/remote.js";
import { isUsable, type ProxyRules, proxyFor, proxyOfScheme, proxyRulesFrom } from "../../proxies.js";
import { type Environment, variablesOf } from "./settings.js";

/** How this machine reaches forges. Plain data, since the server hands it to each job's process. */
export interface Network extends ProxyRules {
  /** A file of certificates to trust beside the usual ones. */
  extraCa?: string;
}

const caSchema = z.string().refine(existsSync, "must name a file of certificates").optional();

export function networkFrom(env: Environment, urls: string[]): Network {
  const network = {
    ...proxyRulesFrom(env),
    extraCa: variablesOf({ NODE_EXTRA_CA_CERTS: caSchema }, env).NODE_EXTRA_CA_CERTS,
  };
  // A proxy that none of these addresses would use may be meant for another program.
  for (const url of urls) {
    const proxy = proxyFor(network, url);
    if (!proxy || isUsable(proxy.url)) continue;
    throw new UsageError(
      `${proxy.variable} must be an http or https URL, such as http://proxy.example.org:3128, with any password ` +
        `percent-encoded. To do without it, add ${new URL(url).hostname} to NO_PROXY.`,
    );
  }
  return network;
}

/** Git is told the way that the API takes: by itself it ignores `HTTP_PROXY`, and reads `NO_PROXY` as its curl does. */
export function remoteAt(url: string, username: string, password: string, network: Network): Remote {
  const proxy = proxyOfScheme(network, url) && (proxyFor(network, url)?.url ?? "");
  return { url, username, password, extraCa: network.extraCa, proxy };
}
