import { configured, type GitError, NO_HOOKS, type Setting } from "./run.js";
import { bundleWith } from "./trust.js";

export interface Remote {
  url: string;
  username: string;
  password: string;
  /** A file of certificates to trust beside the usual ones. */
  extraCa?: string;
}

/** As variables, since arguments show in the process list and a config file outlives the job. */
export function environmentFor({ url, username, password, extraCa }: Remote): Record<string, string> {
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
  return { GIT_TERMINAL_PROMPT: "0", GIT_ASKPASS: "", ...configured(settings) };
}

export function isDenial({ message, stderr }: GitError): boolean {
  return /could not read Username|Authentication failed|error: 40[13]|not found/.test(stderr || message);
}
