import { configured, type GitError, NO_HOOKS, type Setting } from "./run.js";
import { bundleWith } from "./trust.js";

export interface Remote {
  url: string;
  username: string;
  password: string;
  /** A file of certificates to trust beside the usual ones. */
  extraCa?: string;
  /** The proxy to use, or "" for none. Without it, git's own settings decide. */
  proxy?: string;
}

/** As variables, since arguments show in the process list and a config file outlives the job. */
export function environmentFor({ url, username, password, extraCa, proxy }: Remote): Record<string, string> {
  const settings: Setting[] = [
    NO_HOOKS,
    // An empty value drops the headers and helpers of the machine's own config.
    [`http.${url}.extraHeader`, ""],
    [`http.${url}.extraHeader`, `Authorization: Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`],
    ["credential.helper", ""],
    // Git would send the header on to wherever it is redirected.
    ["http.followRedirects", "false"],
    ["http.lowSpeedLimit", "1"],
    ["http.lowSpeedTime", "300"],
    // A detached process would keep the token, and outlive the lock.
    ["gc.autoDetach", "false"],
    ["maintenance.autoDetach", "false"],
  ];
  if (extraCa && url.startsWith("https:")) settings.push([`http.${url}.sslCAInfo`, bundleWith(extraCa)]);
  if (proxy !== undefined) settings.push([`http.${url}.proxy`, proxy]);
  if (extraCa && proxy?.startsWith("https:")) settings.push(["http.proxySSLCAInfo", bundleWith(extraCa)]);
  const exceptions: Record<string, string> = proxy ? { no_proxy: "", NO_PROXY: "" } : {};
  return { GIT_TERMINAL_PROMPT: "0", GIT_ASKPASS: "", ...exceptions, ...configured(settings) };
}

/** Why git could not read the remote, and what to do about it. */
export function whyUnread({ url, proxy }: Remote, error: GitError): string {
  if (isDenial(error)) return "the token may not read it. It needs read access to the contents.";
  const cause = /unable to access '[^']*': (.+?)\.?$/m.exec(error.stderr)?.[1];
  if (!cause || (!proxy && /returned error/.test(cause))) return error.message;
  if (/certificate/i.test(cause)) {
    return `${cause}. Name its CA in NODE_EXTRA_CA_CERTS, and leave GIT_SSL_CAINFO unset.`;
  }
  return proxy
    ? `${cause}. Check the proxy at ${new URL(proxy).host}, or add ${new URL(url).hostname} to NO_PROXY.`
    : `${cause}. Check the address, and any proxy in git's own config.`;
}

export function isDenial({ message, stderr }: GitError): boolean {
  return /could not read Username|Authentication failed|error: 40[13]|not found/.test(stderr || message);
}
