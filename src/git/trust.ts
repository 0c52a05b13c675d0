import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { rootCertificates } from "node:tls";

const bundles = new Map<string, string>();

/** A file of what Node trusts, for as long as the process lives. Git takes one file, in place of its usual roots. */
export function bundleWith(extraCa: string): string {
  const known = bundles.get(extraCa);
  if (known && existsSync(known)) return known;
  const folder = mkdtempSync(join(tmpdir(), "codegloss-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  const bundle = join(folder, "roots.pem");
  writeFileSync(bundle, [...rootCertificates, readFileSync(extraCa, "utf8")].join("\n"));
  bundles.set(extraCa, bundle);
  return bundle;
}
