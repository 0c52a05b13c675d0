import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { rootCertificates } from "node:tls";
import { scratchFolder } from "../disk/scratch.js";

const bundles = new Map<string, string>();

/** A file of what Node trusts, for as long as the process lives. Git takes one file, in place of its usual roots. */
export function bundleWith(extraCa: string): string {
  const known = bundles.get(extraCa);
  if (known && existsSync(known)) return known;
  const bundle = join(scratchFolder().path, "roots.pem");
  writeFileSync(bundle, [...rootCertificates, readFileSync(extraCa, "utf8")].join("\n"));
  bundles.set(extraCa, bundle);
  return bundle;
}
