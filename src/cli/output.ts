import { printableJson } from "../render/escape.js";
import type { Terminal } from "../render/terminal.js";
import type { Format } from "./options.js";

const WIDEST = 100;

export function terminal(): Terminal {
  const { stdout, env } = process;
  const forced = env.FORCE_COLOR !== undefined && env.FORCE_COLOR !== "0";
  return {
    colour: forced || (stdout.isTTY === true && stdout.hasColors()),
    width: Math.min(stdout.columns || WIDEST, WIDEST),
  };
}

export function print<T>(
  result: T,
  format: Format,
  renderers: { text(result: T, terminal: Terminal): string; markdown(result: T): string },
): void {
  const render = {
    json: printableJson,
    markdown: renderers.markdown,
    text: (value: T) => renderers.text(value, terminal()),
  };
  process.stdout.write(`${render[format](result)}\n`);
}
