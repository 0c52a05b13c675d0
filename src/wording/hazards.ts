import type { Hazard } from "../changes/facts/fact.js";
import { code } from "../text.js";
import { codes } from "./lists.js";

function credentialText({ change, names }: Extract<Hazard, { hazard: "credential" }>): string {
  const what = `${names.length > 1 ? "credentials" : "a credential"}${names.length > 0 ? ` (${codes(names, 3)})` : ""}`;
  const history = "still in the git history, and should be revoked";
  return {
    added: `Adds ${what}, which anyone who can read the repository can use`,
    removed: `Removes ${what}. What was committed is ${history}`,
    changed: `Changes ${what}. Anyone who can read the repository can use the new value, and the old one is ${history}`,
    reused: `Changes ${what} to one that the repository already has`,
  }[change];
}

export function hazardText(fact: Hazard): string {
  switch (fact.hazard) {
    case "path":
      return `Absolute path${fact.paths.length > 1 ? "s" : ""} ${codes(fact.paths, 2)}, which other machines may not have`;
    case "unseeded":
      return `Unseeded randomness: ${code(fact.callee)} runs with no seed set, so results can differ between runs`;
    case "package":
      return `Needs ${codes(fact.names)}, which ${fact.names.length > 1 ? "are" : "is"} missing from ${codes(fact.manifests, 3)}`;
    case "credential":
      return credentialText(fact);
    case "comparesMissing": {
      const outcome = { never: "is never true", always: "is always true", unknown: `is always ${code("NA")}` }[
        fact.holds
      ];
      return `${code(fact.code)} ${outcome}${fact.isFilter ? `, so it keeps ${fact.holds === "always" ? "every" : "no"} row` : ", and does not find missing values"}`;
    }
    case "codes":
      return `${code(fact.code)} gives the codes of a factor's levels, and not their values`;
    case "leak":
      return fact.on === "test rows"
        ? `${code(fact.name)} is fitted on the test set, so a score on it will be too good`
        : `${code(fact.name)} is fitted on all rows, those of the test set too, so a score on it will be too good`;
    case "lostKey":
      return `The join no longer matches on ${codes(fact.keys)}, so a row can find several partners`;
    case "sides":
      return `The sides of ${code(fact.callee)} changed, so its p-value answers another question`;
    case "reference": {
      const [before, after] = [fact.before, fact.after].map((level) =>
        level === null ? "the first level" : code(level),
      );
      return `The reference level is now ${after} instead of ${before}, so the coefficients compare with another group`;
    }
    case "overwritten":
      return `${code(fact.name)} is overwritten before it is read, so its first result is lost`;
  }
}
