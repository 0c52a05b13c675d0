// A webhook's receiver loads this, so it imports nothing.

const VERBS = ["explain", "why", "usage", "examples", "results", "docs", "apply", "ignore", "resume"] as const;
export type Verb = (typeof VERBS)[number];

export type Command = { verb: Verb; name?: string } | { verb: "ask"; question: string } | { verb: "help" };

const PREFIX = /^\s*\/gloss(?=\s|$)/i;
/** A word, or anything in backticks, and perhaps a full stop. */
const NAME = /^(?:`([^`]+)`|([^\s`]+?))[.!]?$/;
const FLAG = /(^|\s)--?\p{L}/u;
/** These also open ordinary questions: "why is the limit 21?". */
const OPENS_QUESTIONS: Verb[] = ["explain", "why", "usage"];
const TAKES_NO_NAME: Verb[] = ["apply", "results"];

export function isCommand(body: string): boolean {
  return PREFIX.test(body);
}

/** A verb and its name stand on the first line. Lines under them are for other readers. */
export function parseCommand(body: string): Command {
  const text = body.replace(PREFIX, "").trim();
  const [, word = "", rest = ""] = /^(\S*)[^\S\r\n]*(.*)/.exec(text) ?? [];
  const verb = VERBS.find((known) => known === word.toLowerCase().replace(/[.!?]$/, ""));
  const argument = rest.trim();
  if (verb && !argument) return word.endsWith("?") && !OPENS_QUESTIONS.includes(verb) ? { verb: "help" } : { verb };
  if (FLAG.test(`${word} ${argument}`.replace(/`[^`]*`/g, "``"))) return { verb: "help" };

  const [, quoted, bare] = NAME.exec(argument) ?? [];
  const name = quoted ?? bare;
  if (verb && !TAKES_NO_NAME.includes(verb) && name && !argument.endsWith("?")) return { verb, name };
  // A single word is more likely a mistyped verb.
  const isQuestion = verb ? OPENS_QUESTIONS.includes(verb) : /\s|\?$/.test(text);
  return isQuestion ? { verb: "ask", question: text } : { verb: "help" };
}
