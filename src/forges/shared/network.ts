import { existsSync } from "node:fs";
import { BlockList, isIP } from "node:net";
import { z } from "zod";
import { UsageError } from "../../errors.js";
import type { Remote } from "../../git/remote.js";
import { type Environment, isSet, variablesOf } from "./settings.js";

export interface ProxySetting {
  /** It may hold a password, so messages show only its host. */
  url: string;
  variable: string;
}

/** How this machine reaches forges. Plain data, since the server hands it to each job's process. */
export interface Network {
  proxies: { http?: ProxySetting; https?: ProxySetting };
  /** The entries of NO_PROXY. */
  direct: string[];
  /** A file of certificates to trust beside the usual ones. */
  extraCa?: string;
}

const caSchema = z.string().refine(existsSync, "must name a file of certificates").optional();

/** As for curl and git, a name in lower case comes first, and a proxy may be a bare HOST:PORT. */
export function networkFrom(env: Environment, urls: string[]): Network {
  const read = (name: string): ProxySetting | undefined => {
    const variable = [name.toLowerCase(), name].find((candidate) => isSet(env, candidate));
    const value = variable && env[variable]?.trim();
    return value ? { url: value.includes("://") ? value : `http://${value}`, variable } : undefined;
  };
  const network = {
    proxies: { http: read("HTTP_PROXY"), https: read("HTTPS_PROXY") },
    direct: (env.no_proxy || env.NO_PROXY || "").toLowerCase().match(/[^\s,]+/g) ?? [],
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

function isUsable(proxy: string): boolean {
  try {
    const { protocol, username, password } = new URL(proxy);
    decodeURIComponent(username + password);
    return /^https?:$/.test(protocol);
  } catch {
    return false;
  }
}

function proxyOfScheme({ proxies }: Network, url: string): ProxySetting | undefined {
  return new URL(url).protocol === "https:" ? proxies.https : proxies.http;
}

/** Not left to undici's own agent for these variables, which knows no address ranges and cannot tell git its choice. */
export function proxyFor(network: Network, url: string): ProxySetting | undefined {
  const target = new URL(url);
  return network.direct.some((entry) => covers(entry, target)) ? undefined : proxyOfScheme(network, url);
}

/** An entry is `*`, a range such as `10.0.0.0/8`, or a host with any port. A name stands for its subdomains too. */
function covers(entry: string, { hostname, port, protocol }: URL): boolean {
  const bare = (name: string): string => name.replace(/^\[|\]$|\.$/g, "");
  const host = bare(hostname);
  if (entry === "*") return true;
  const [, start, bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (start) return isInRange(host, start, Number(bits));
  const [, name = entry, onlyPort] = (!isIP(entry) && /^(.+):(\d+)$/.exec(entry)) || [];
  if (onlyPort && onlyPort !== (port || (protocol === "https:" ? "443" : "80"))) return false;
  const domain = bare(name).replace(/^\*?\./, "");
  return host === domain || (!isIP(host) && host.endsWith(`.${domain}`));
}

function isInRange(address: string, start: string, bits: number): boolean {
  const version = isIP(start);
  if (!version || version !== isIP(address) || bits > (version === 4 ? 32 : 128)) return false;
  const [range, family] = [new BlockList(), version === 4 ? "ipv4" : "ipv6"] as const;
  range.addSubnet(start, bits, family);
  return range.check(address, family);
}

/** Git is told the way that the API takes: by itself it ignores `HTTP_PROXY`, and reads `NO_PROXY` as its curl does. */
export function remoteAt(url: string, username: string, password: string, network: Network): Remote {
  const proxy = proxyOfScheme(network, url) && (proxyFor(network, url)?.url ?? "");
  return { url, username, password, extraCa: network.extraCa, proxy };
}
