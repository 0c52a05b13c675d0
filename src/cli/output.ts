import { fstatSync, writeFileSync } from "node:fs";
import type { Options } from "../api/options.js";
import { systemCauseOf } from "../errors.js";
import { printable, printableJson } from "../render/escape.js";
import type { Terminal } from "../render/terminal.js";

export type Format = "text" | "markdown" | "json" | "html";

/** The flags of a command that prints a result. */
export interface CommonOptions extends Options {
  format: Format;
}

const WIDEST = 100;

export function terminal(): Terminal {
  const { stdout, env } = process;
  const forced = env.FORCE_COLOR !== undefined && env.FORCE_COLOR !== "0";
  return {
    colour: forced || (stdout.isTTY === true && stdout.hasColors()),
    width: Math.min(stdout.columns || WIDEST, WIDEST),
  };
}

interface Renderers<T> {
  text(result: T, terminal: Terminal): string;
  markdown(result: T): string;
  html?(result: T): string;
}

export function print<T>(result: T, format: Format, renderers: Renderers<T>): void {
  const render = {
    json: printableJson,
    markdown: renderers.markdown,
    html: renderers.html ?? renderers.markdown,
    text: (value: T) => renderers.text(value, terminal()),
  };
  printLine(render[format](result));
}

/** For a result that waits on a model. As text, its facts are printed at once, and the rest follows them. */
export function printerInParts<T>(
  format: Format,
  renderers: Renderers<T> & { rest(result: T, facts: T, terminal: Terminal): string },
): { onFacts(facts: T): void; finish(result: T): void } {
  let printed: T | undefined;
  return {
    onFacts(facts) {
      if (format !== "text") return;
      printed = facts;
      print(facts, format, renderers);
    },
    finish(result) {
      if (!printed) return print(result, format, renderers);
      const rest = renderers.rest(result, printed, terminal());
      if (rest) printLine(`\n${rest}`);
    },
  };
}

export function printLine(text: string): void {
  const { stdout } = process;
  try {
    // To a file, the stream takes a write that a full disk cut short for a whole one.
    if (fstatSync(stdout.fd).isFile()) writeFileSync(stdout.fd, `${text}\n`);
    else stdout.write(`${text}\n`);
  } catch (error) {
    throw unprinted(error);
  }
}

export function unprinted(error: unknown): Error {
  return new Error(`The result cannot be written (${systemCauseOf(error)}). Send standard output elsewhere.`);
}

/** A line beside the result, on standard error. */
export function say(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}
