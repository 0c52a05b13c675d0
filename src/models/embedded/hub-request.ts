import { Agent, type Dispatcher, fetch, type Headers, ProxyAgent, type Response } from "undici";
import { isUsable, proxyFor } from "../../proxies.js";
import { addressOf } from "../address.js";
import { causeOf, tlsRemedy } from "../cause.js";
import { ModelUnavailable } from "../model.js";
import type { ModelSettings } from "../settings.js";
import { UnusableModel } from "./source.js";

const MOST_REDIRECTS = 10;
const PROXY_REMEDY = "Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY.";

/** The repository is there, and this file is not. */
export class Absent extends UnusableModel {}

/** A status after which the same request may succeed. */
export class Transient extends Error {
  constructor(
    readonly status: number,
    /** How long the hub asks to be left alone. */
    readonly seconds: number | undefined,
  ) {
    super(`status ${status}`);
  }
}

export interface Resolved {
  response: Response;
  /** What the revision stood for. */
  commit: string | undefined;
  /** Of a large file, which the hub describes as it redirects to its storage. */
  sha256: string | undefined;
  size: number | undefined;
}

export interface HubClient {
  /** Throws Absent, Transient, ModelUnavailable or the network's own error. */
  request(revision: string, file: string, headers: Record<string, string>): Promise<Resolved>;
  failed(cause: string, remedy: string): ModelUnavailable;
  /** For a Transient or an error of the network, once it is no longer tried again. */
  gaveUp(error: unknown): ModelUnavailable;
  close(): Promise<void>;
}

function dispatcherThrough(proxy: string | undefined, seconds: number): Dispatcher {
  const silence = { headersTimeout: seconds * 1000, bodyTimeout: seconds * 1000 };
  // Many proxies allow a tunnel only to port 443, so a request to a mirror on plain HTTP is handed over as it is.
  return proxy ? new ProxyAgent({ uri: proxy, proxyTunnel: false, ...silence }) : new Agent(silence);
}

export function hubClient(repository: string, settings: ModelSettings): HubClient {
  const { host, base, authorization } = addressOf(settings.hubUrl, settings.hubToken);
  const failed = (cause: string, remedy: string): ModelUnavailable =>
    new ModelUnavailable(`${repository} could not be downloaded from ${host} (${cause}). ${remedy}`);
  // HTTP_PROXY stands in for a missing HTTPS_PROXY.
  const { http, https = http } = settings.proxy.proxies;
  const rules = { ...settings.proxy, proxies: { http, https } };
  const hasProxy = !!https;
  const dispatchers = new Map<string | undefined, Dispatcher>();

  /** The storage that the hub redirects to may take another way than the hub. */
  function dispatcherTo(url: URL): Dispatcher {
    const proxy = proxyFor(rules, url.href)?.url;
    if (proxy && !isUsable(proxy)) throw failed("the proxy is not an http(s) URL", PROXY_REMEDY);
    const dispatcher = dispatchers.get(proxy) ?? dispatcherThrough(proxy, settings.timeoutSeconds);
    dispatchers.set(proxy, dispatcher);
    return dispatcher;
  }

  function refusal({ status, headers }: Response, file: string, isHub: boolean): Error {
    if (status === 408 || status === 429 || status >= 500) return new Transient(status, secondsToWait(headers));
    const refused = (remedy: string): Error => failed(`status ${status}`, remedy);
    if (!isHub) return refused("The storage that it redirects to refused. Check that the firewall or proxy allows it.");
    const code = headers.get("x-error-code");
    // A mirror may send no code, and then only the first file tells a missing repository.
    if (status === 404 && (code ? code === "EntryNotFound" : file !== "config.json")) {
      return new Absent(`it has no ${file}`);
    }
    if (code === "GatedRepo") return refused("It is gated: accept its terms on the hub, and set HF_TOKEN.");
    if (code === "RevisionNotFound") return refused("It lacks the revision that is asked for. Check HF_ENDPOINT.");
    if (/^Invalid credentials/.test(headers.get("x-error-message") ?? "")) {
      return refused("HF_TOKEN is not valid. Renew it, or unset it for a public model.");
    }
    return refused("Check the name, and set HF_TOKEN if the model is gated or private.");
  }

  return {
    failed,
    // Redirects are followed here, since fetch would hide the headers that come with them.
    async request(revision, file, headers) {
      let url = new URL(`${base}/${repository}/resolve/${revision}/${file}`);
      const hub = url.origin;
      const told = new Map<string, string>();
      for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
        const isHub = url.origin === hub;
        const response = await fetch(url, {
          dispatcher: dispatcherTo(url),
          redirect: "manual",
          headers: { ...headers, "accept-encoding": "identity", ...(isHub && authorization && { authorization }) },
        });
        if (isHub) for (const [name, value] of response.headers) told.set(name, value);
        if (response.ok) {
          return {
            response,
            commit: told.get("x-repo-commit")?.match(/^[\da-f]{40}$/)?.[0],
            sha256: told.get("x-linked-etag")?.match(/^"?([\da-f]{64})"?$/)?.[1],
            size: Number(told.get("x-linked-size")) || undefined,
          };
        }
        await response.body?.cancel();
        const location = response.status < 400 && response.headers.get("location");
        if (!location) throw refusal(response, file, isHub);
        url = new URL(location, url);
      }
      throw failed("too many redirects", "Check HF_ENDPOINT.");
    },
    gaveUp(error) {
      if (error instanceof Transient && error.status === 429) {
        const wait = error.seconds === undefined ? "later" : `in ${error.seconds} s`;
        return failed(error.message, `Its rate limit is reached: try again ${wait}, or set HF_TOKEN for a higher one.`);
      }
      const status = proxyStatusOf(error);
      const login = "Put its login in HTTPS_PROXY, as http://USER:PASSWORD@HOST:PORT.";
      if (status) return failed(`the proxy answered with status ${status}`, status === "407" ? login : PROXY_REMEDY);
      const cause = causeOf(error);
      const network = hasProxy ? PROXY_REMEDY : "Check the network, HF_ENDPOINT and HTTPS_PROXY.";
      if (/^(UND_ERR_SOCKET|ECONNRESET)$/.test(cause)) return failed("the connection dropped", `Try again. ${network}`);
      return failed(cause, tlsRemedy(cause, "HF_ENDPOINT") ?? network);
    },
    async close() {
      await Promise.all([...dispatchers.values()].map((dispatcher) => dispatcher.destroy()));
    },
  };
}

/** The hub's own header reads `"resolvers";r=0;t=55`: no request remains, for 55 seconds. */
function secondsToWait(headers: Headers): number | undefined {
  const limit = /;\s*r=0\s*;\s*t=(\d+)/.exec(headers.get("ratelimit") ?? "")?.[1];
  const seconds = limit ?? headers.get("retry-after")?.match(/^\d+$/)?.[0];
  return seconds === undefined ? undefined : Number(seconds);
}

/** undici tells a proxy's refusal only in a message, under a code that says "aborted". */
function proxyStatusOf(error: unknown): string | undefined {
  const { message = "", cause } = error as Partial<Error>;
  return /^Proxy .*\((\d{3})\)/.exec(message)?.[1] ?? (cause ? proxyStatusOf(cause) : undefined);
}
