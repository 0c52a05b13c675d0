import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Licences that ask only for their notice to go with a copy. */
const PERMISSIVE = /^(MIT|ISC|0BSD|BSD-[23]-Clause|Apache-2\.0|BlueOak-1\.0\.0|Python-2\.0)$/;

/** The licence of each package that one of these files belongs to. Throws on one that may not be bundled. */
export function noticesOf(root, files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = new Set([...folders].map((folder) => noticeOf(join(root, folder))));
  return ["The bundle holds code from these packages.\n", ...[...notices].sort()].join(`\n${"-".repeat(80)}\n\n`);
}

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const isPermissive = String(license)
    .replace(/[()]/g, "")
    .split(" OR ")
    .some((choice) => choice.split(" AND ").every((part) => PERMISSIVE.test(part)));
  if (!isPermissive) {
    throw new Error(`${name} has the licence ${license}. Read it, then add it to PERMISSIVE or leave the package out.`);
  }
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  const credit = author ? `, by ${author.name ?? author}` : "";
  const link = `The package has no licence file. Its terms: https://spdx.org/licenses/${license}.html`;
  return `${name} ${version} (${license})${credit}\n\n${texts.join("\n\n") || link}\n`;
}
