import type { Span } from "../languages/parser.js";
import { credentialsByForm } from "./forms.js";
import { atMost, HINT, isCredential, MASK, SCHEME, type Suspicion, suspicionOf } from "./names.js";

// Credentials in text that has no tree: a string's content, a comment, a file of settings, a message.

export interface Finding extends Span {
  /** The variable, argument, key or header that holds it. */
  name?: string;
}

interface Rule {
  /** With the groups `value` and perhaps `name`. The group `code` matches where the value is only the start of an expression. */
  pattern: RegExp;
  suspicion(name: string): Suspicion | undefined;
}

const NAME = String.raw`(?<![\w.-])(?<name>[A-Za-z_.][\w.-]{0,60})`;
const rule = (pattern: string, suspicion: Rule["suspicion"]): Rule => ({
  pattern: new RegExp(pattern, "dgm"),
  suspicion,
});

/** Among a URL's or a connection's fields, no parser has a `token` and no table a `key`. */
function asField(name: string): Suspicion | undefined {
  const suspicion = suspicionOf(name);
  return suspicion && (suspicion === "random" ? "odd" : "any");
}

const IN_ADDRESSES = [
  rule(String.raw`://[^\s/:@"'\\]{0,200}:(?<value>[^\s/"'\\\x60]{1,300})@`, () => "any"),
  rule(String.raw`://(?<value>[\w.~-]{16,300})(?::[\w-]*)?@`, () => "random"),
  rule(String.raw`[?&](?<name>[\w.-]{1,60})=(?<value>[^\s&#"'\\\x60<>,)]{1,4000})`, asField),
  rule(String.raw`\b(?:Bearer|Basic) +(?<value>[\w.+/=~-]{8,4000})`, () => "odd"),
];
const IN_SETTINGS = [
  rule(String.raw`; *${NAME}=\{?(?<value>[^\s;"'\\{}]{1,300})`, asField),
  rule(String.raw`${NAME}=\{?(?<value>[^\s;"'\\{}]{1,300})\}?;`, asField),
  rule(
    String.raw`${NAME}(?:\\?["']\]?)? *(?:=|:|<-|:=) *[bru]?(?<quote>\\?["'])(?![\s,+)])(?<value>(?:(?!\k<quote>).){1,4000})\k<quote>`,
    suspicionOf,
  ),
  rule(
    String.raw`^[ \t]*(?:export +)?${NAME}(?:=| += +|: +)(?<value>[^\s"'\\(\[{!&*|>][^\s"'\\(\[]{0,4000})[ \t]*$`,
    (name) => atMost(suspicionOf(name), /^[A-Z\d_]+$/.test(name) ? "any" : "odd"),
  ),
  rule(String.raw`${NAME}(?:=| *[=:] +(?:Token +)?)(?<value>[^\s"'\\(\[{,;)\x60]{6,})(?<code>[(\[{])?`, (name) =>
    atMost(suspicionOf(name), "odd"),
  ),
  rule(String.raw`(?<!\S)--(?<name>[\w-]{1,60})[ =]["']?(?<value>[^\s"'\\-][^\s"'\\]{0,4000})`, (name) =>
    atMost(suspicionOf(name), "odd"),
  ),
  rule(String.raw`\bcurl\b.{0,300}? (?:-u|--user) +["']?[^\s:]{1,100}:(?<value>[^\s"'\\]{1,300})`, () => "any"),
  rule(String.raw`\b(?:mysql\w*\b.{0,300}? -p|sshpass +-p *)["']?(?<value>[^\s"'\\]{1,300})`, () => "any"),
  rule(String.raw`\b(?:PASSWORD|IDENTIFIED BY) +'(?<value>[^\s']{1,300})'`, () => "any"),
  // Oracle's `user/password@host`.
  rule(String.raw`(?:^|\boracle:\w+:|\bsqlplus +)\w{1,60}/(?<value>[^\s/@"'\\]{1,300})@[\w/.-]+:\d{4}\b`, () => "any"),
  rule(
    String.raw`\b(?<name>(?:[Aa]pi |API )?(?:[Pp]assword|[Tt]oken|[Kk]ey|[Ss]ecret)) (?:is |was )?["'\x60]?(?<value>[\w+/=~-]{10,300})`,
    () => "random",
  ),
];

/** Each rule that asks for no name needs one of these. Most strings and comments have neither this nor a `HINT`. */
const UNNAMED = /:\/\/|Bearer|Basic|curl|mysql|IDENTIFIED|@[\w/.-]+:\d{4}/;

function matchesOf(rules: Rule[], text: string): Finding[] {
  return rules.flatMap(({ pattern, suspicion }) =>
    [...text.matchAll(pattern)].flatMap(({ groups, indices }): Finding[] => {
      const { name, value = "", code } = groups ?? {};
      if (code) return [];
      const [start = 0, end = 0] = indices?.groups?.value ?? [];
      const scheme = value.match(SCHEME)?.[0].length ?? 0;
      return isCredential(suspicion(name ?? ""), value.slice(scheme)) ? [{ start: start + scheme, end, name }] : [];
    }),
  );
}

/** By the words that stand before them. */
export function credentialsByLabel(text: string): Finding[] {
  return text.length < 6 || !(HINT.test(text) || UNNAMED.test(text))
    ? []
    : matchesOf([...IN_ADDRESSES, ...IN_SETTINGS], text);
}

/** In order, with those that overlap made one. */
export function merged<Found extends Finding>(findings: Found[]): Found[] {
  const runs: Found[] = [];
  for (const finding of findings.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = runs.at(-1);
    if (!last || finding.start > last.end) runs.push({ ...finding });
    else
      Object.assign(last, {
        ...finding,
        start: last.start,
        end: Math.max(last.end, finding.end),
        name: last.name ?? finding.name,
      });
  }
  return runs;
}

export function credentialsInText(text: string): Finding[] {
  return merged([...credentialsByLabel(text), ...credentialsByForm(text)]);
}

export function maskedAt(text: string, findings: Finding[]): string {
  const pieces = findings.map(({ start }, index) => text.slice(findings[index - 1]?.end ?? 0, start) + MASK);
  return pieces.join("") + text.slice(findings.at(-1)?.end ?? 0);
}

/**
 * For all that is printed, posted or logged. Code is masked as it is parsed, so this is for what other programs said.
 * No match holds a quote or a backslash, so JSON stays JSON.
 */
export function withoutCredentials(text: string): string {
  return maskedAt(text, merged([...matchesOf(IN_ADDRESSES, text), ...credentialsByForm(text)]));
}

/** For what must stay byte for byte, such as a patch, and so can only be withheld. */
export function quotesCredential(text: string, credentials: { written: string }[]): boolean {
  return credentials.some(({ written }) => text.includes(written)) || withoutCredentials(text) !== text;
}
