import { CommanderError } from "commander";
import { messageOf, UsageError } from "../errors.js";
import { say } from "./output.js";
import { program } from "./program.js";

/** Runs one command line, and leaves its status in `process.exitCode`. */
export async function run(args: string[]): Promise<void> {
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else fail(error);
  }
}

export function fail(error: unknown): void {
  process.exitCode = error instanceof UsageError ? 2 : 1;
  if (process.env.CODEGLOSS_DEBUG) console.error(error);
  else say(`codegloss: ${messageOf(error)}`);
}
