import { BlockList, isIP } from "node:net";

// Which proxy a request takes, for forges and for the model hub. Prompts take none.

export interface ProxySetting {
  /** It may hold a password, so messages show only its host. */
  url: string;
  variable: string;
}

export interface ProxyRules {
  proxies: { http?: ProxySetting; https?: ProxySetting };
  /** The entries of NO_PROXY. */
  direct: string[];
}

/** As for curl and git, a name in lower case comes first, and a proxy may be a bare HOST:PORT. */
export function proxyRulesFrom(env: Record<string, string | undefined>): ProxyRules {
  const read = (name: string): ProxySetting | undefined => {
    const variable = [name.toLowerCase(), name].find((candidate) => env[candidate]?.trim());
    const value = variable && env[variable]?.trim();
    return value ? { url: value.includes("://") ? value : `http://${value}`, variable } : undefined;
  };
  return {
    proxies: { http: read("HTTP_PROXY"), https: read("HTTPS_PROXY") },
    direct: (env.no_proxy || env.NO_PROXY || "").toLowerCase().match(/[^\s,]+/g) ?? [],
  };
}

export function isUsable(proxy: string): boolean {
  try {
    const { protocol, username, password } = new URL(proxy);
    decodeURIComponent(username + password);
    return /^https?:$/.test(protocol);
  } catch {
    return false;
  }
}

export function proxyOfScheme({ proxies }: ProxyRules, url: string): ProxySetting | undefined {
  return new URL(url).protocol === "https:" ? proxies.https : proxies.http;
}

/** Not left to undici's own agent for these variables, which knows no address ranges and cannot tell git its choice. */
export function proxyFor(rules: ProxyRules, url: string): ProxySetting | undefined {
  const target = new URL(url);
  return rules.direct.some((entry) => covers(entry, target)) ? undefined : proxyOfScheme(rules, url);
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
