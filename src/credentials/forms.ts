import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Span } from "../languages/parser.js";

// Credentials that show what they are, wherever they stand.

/**
 * Left out: the rules for URLs, which take the host too; those for whole key files; and the one that lets a comment
 * switch the others off.
 */
const USED = /-(aws|npm|slack|sendgrid|shopify|github|openai|anthropic|linear|1password)$/;
/** These report a range that is not the secret's. The rules of place find what they would. */
const UNUSED_MESSAGE = /^(AWSAccountID|AWSSecretAccessKey|Npmrc_authToken|PackageJSON_xOauthToken)$/;
/** What secretlint lacks: Google, Hugging Face, GitLab, Stripe, Mapbox, keys in OpenAI's manner, and JSON web tokens. */
const OTHER_FORMS =
  /(?<![\w-])(?:AIza[\w-]{35}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{28}|hf_[A-Za-z\d]{34,}|glpat-[\w.-]{20,}|[sr]k_(?:live|test)_[A-Za-z\d]{16,}|sk-(?=[\w-]{0,60}\d)(?:[a-z\d]+-){0,3}(?=[A-Za-z\d_]{20})[\w-]{20,}|(?:[sp]k\.)?eyJ[\w-]{10,}\.[\w-]{10,}(?:\.[\w-]+)?)/g;
const TELEGRAM = /(?<=\d{8}:)AA[\w-]{33}/g;
const PRIVATE_KEY = /(?<=-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)(?:(?!-----)[\s\S]){40,10000}(?=-----END)/g;
/** Not the `n` of a `\n`. */
const BASE64 = /(?<!\\)[A-Za-z\d+/=]{4,}/g;
/** No form is shorter. */
const LONG_WORD = /[\w./-]{20}/;

type Scanner = { file?(source: { content: string }): unknown };
type Report = { message: string; range: readonly [number, number] };

let reports: Report[] = [];
/** The rules are called directly, since secretlint's own runner is asynchronous and keeps a record of every call. */
const context = { createTranslator: () => (id: string) => id, report: (report: Report) => reports.push(report) };
const scanners = rules
  .filter(({ meta }) => USED.test(meta.id))
  .map((rule) => rule.create(context as never, { enableIDScanRule: true }) as Scanner);

export function spansOf(pattern: RegExp, text: string, offset = 0): Span[] {
  return [...text.matchAll(pattern)].map(({ 0: found, index }) => ({
    start: offset + index,
    end: offset + index + found.length,
  }));
}

export function credentialsByForm(text: string): Span[] {
  if (!LONG_WORD.test(text)) return [];
  reports = [];
  for (const scanner of scanners) scanner.file?.({ content: text });
  return [
    ...spansOf(TELEGRAM, text),
    ...reports.flatMap(({ message, range: [start, end] }) => (UNUSED_MESSAGE.test(message) ? [] : { start, end })),
    ...spansOf(OTHER_FORMS, text),
    ...spansOf(PRIVATE_KEY, text).flatMap(({ start, end }) => spansOf(BASE64, text.slice(start, end), start)),
  ].filter(({ start, end }) => !/(.)\1{11}/.test(text.slice(start, end)) || /[+/=]|^A/.test(text.slice(start, end)));
}
