import { messageOf } from "../errors.js";

/** The innermost reason for a failure, as one short line that is fit to post: no path and no URL. */
export function causeOf(error: unknown): string {
  const { cause, code } = (error ?? {}) as { cause?: unknown; code?: unknown };
  if (cause) return causeOf(cause);
  if (typeof code === "string") return code;
  return messageOf(error)
    .replace(/\w+:\/\/\S+|(?<![\w.])([A-Za-z]:\\|\/)[^\s"']+/g, "…")
    .replace(/\s+/g, " ")
    .slice(0, 200)
    .replace(/[\s.]+$/, "");
}

/** What mends a failure of TLS, given its `causeOf`. Undefined for any other. `variable` holds the address. */
export function tlsRemedy(cause: string, variable: string): string | undefined {
  if (cause === "ERR_TLS_CERT_ALTNAME_INVALID") return `Its certificate is for another name: use that in ${variable}.`;
  if (/^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/.test(cause)) return "Renew its certificate, or check this machine's clock.";
  if (/CERT|^UNABLE_TO_VERIFY/.test(cause)) {
    return "Its certificate is not trusted: set NODE_EXTRA_CA_CERTS to a file with the issuer's.";
  }
  if (/^ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG)$/.test(cause)) {
    return `It does not speak TLS: use http:// in ${variable}.`;
  }
  return undefined;
}
