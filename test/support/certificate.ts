import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A certificate for 127.0.0.1 and forge.invalid, from an authority whose own is left in `ca.pem`. */
export function certify(folder) {
  const openssl = (name, ...args) => {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", `${name}.key`];
    const subject = ["-subj", `/CN=${name}`, "-days", "2", "-out", `${name}.pem`];
    execFileSync("openssl", ["req", "-x509", ...key, ...subject, ...args], { cwd: folder, stdio: "pipe" });
  };
  openssl("ca");
  const extensions = [
    "-addext",
    "subjectAltName=IP:127.0.0.1,DNS:forge.invalid",
    "-addext",
    "basicConstraints=CA:FALSE",
  ];
  openssl("server", "-CA", "ca.pem", "-CAkey", "ca.key", ...extensions);
  return { key: readFileSync(join(folder, "server.key")), cert: readFileSync(join(folder, "server.pem")) };
}
