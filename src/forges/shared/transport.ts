import { Agent, type Dispatcher, fetch, ProxyAgent, type RequestInit, Response } from "undici";
import { messageOf } from "../../errors.js";
import { type ProxySetting, proxyFor } from "../../proxies.js";
import { ForgeUnavailable, Misconfigured } from "../forge.js";
import type { Network } from "./network.js";

const TIMEOUT_SECONDS = 60;
const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)|CERT_(UNTRUSTED|SIGNATURE_FAILURE)/;
const NO_CONNECTION = /^(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT)$/;

/** A forge's API, and the way to it. */
export interface Endpoint {
  name: string;
  url: string;
  /** The variable that sets `url`. */
  variable: string;
  network: Network;
}

/** Resolves with the whole reply, of any status that the forge gives. Otherwise it throws `ForgeUnavailable`. */
export type Transport = (url: string, init: RequestInit) => Promise<Response>;

const dispatchers = new Map<string | undefined, Dispatcher>();

/** Never made the process's own by a client, so that a prompt cannot take this way. */
export function dispatcherFor(proxy: ProxySetting | undefined): Dispatcher {
  // Many proxies allow a tunnel only to port 443, so plain HTTP is handed over as it is.
  const dispatcher =
    dispatchers.get(proxy?.url) ?? (proxy ? new ProxyAgent({ uri: proxy.url, proxyTunnel: false }) : new Agent());
  dispatchers.set(proxy?.url, dispatcher);
  return dispatcher;
}

export function transportTo(endpoint: Endpoint): Transport {
  let hasAnswered = false;
  return async (url, init) => {
    const proxy = proxyFor(endpoint.network, url);
    try {
      const signal = init.signal ?? AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
      const response = await fetch(url, { ...init, signal, dispatcher: dispatcherFor(proxy) });
      const body = await response.arrayBuffer();
      const { status, statusText, headers } = response;
      // Outside a tunnel, only this tells the proxy's own refusal from the forge's.
      const isPage = !headers.get("content-type")?.includes("json");
      if (proxy && url.startsWith("http:") && isPage && [403, 502, 503, 504].includes(status)) {
        throw new Error(`Proxy response (${status})`);
      }
      hasAnswered = true;
      const whole = new Response(body.byteLength > 0 ? body : null, { status, statusText, headers });
      return Object.defineProperty(whole, "url", { value: response.url });
    } catch (error) {
      const { text, isSetting } = diagnose(endpoint, proxy, rootOf(error));
      const Failure = isSetting && !hasAnswered ? Misconfigured : ForgeUnavailable;
      throw new Failure(`${endpoint.name} at ${endpoint.url} ${text}`);
    }
  };
}

/** `fetch` wraps its cause, and Node reports a refusal on every address of a host as a list. */
function rootOf(error: unknown): NodeJS.ErrnoException {
  const { cause, errors } = error as { cause?: unknown; errors?: unknown[] };
  const inner = cause ?? errors?.[0];
  return inner ? rootOf(inner) : (error as NodeJS.ErrnoException);
}

/** `isSetting`: a wrong setting would fail in this way. */
function diagnose(
  { url, variable }: Endpoint,
  proxy: ProxySetting | undefined,
  error: NodeJS.ErrnoException,
): { text: string; isSetting: boolean } {
  const [code, message] = [String(error.code), messageOf(error).replace(/\s+/g, " ").trim()];
  const setting = (text: string): ReturnType<typeof diagnose> => ({ text, isSetting: true });
  const orProxys = proxy ? ", or that of a proxy which inspects TLS," : "";
  if (UNTRUSTED.test(code)) {
    return setting(`has a certificate that is not trusted. Name its CA${orProxys} in NODE_EXTRA_CA_CERTS.`);
  }
  if (code === "ERR_TLS_CERT_ALTNAME_INVALID") {
    return setting(`has a certificate for another name. Give ${variable} the name that is on it.`);
  }
  if (/^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/.test(code)) {
    return setting("has a certificate that is out of date. Have it renewed, or check this machine's clock.");
  }

  const isPlain = /^ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG)$/.test(code);
  const isSetting = isPlain || NO_CONNECTION.test(code);
  const cause = isPlain ? "it does not speak TLS" : error.name === "TimeoutError" ? "no answer in time" : message;
  if (!proxy) {
    const remedy = `Check ${variable}, and ${new URL(url).protocol.slice(0, -1).toUpperCase()}_PROXY if a proxy is the only way there.`;
    return { text: `cannot be reached (${cause}). ${remedy}`, isSetting };
  }

  const through = `cannot be reached through the proxy at ${new URL(proxy.url).host}`;
  const around = `add ${new URL(url).hostname} to NO_PROXY`;
  const status = /^Proxy .*\((\d{3})\)/.exec(message)?.[1];
  if (status === "407") {
    return setting(
      `${through}, which wants a valid login. Put it in ${proxy.variable}: http://USER:PASSWORD@HOST:PORT`,
    );
  }
  if (status) return setting(`${through}, which answered ${status}. Check ${variable}, or ${around}.`);
  return { text: `${through} (${cause}). Check ${proxy.variable} and ${variable}, or ${around}.`, isSetting };
}
