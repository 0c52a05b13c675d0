#!/usr/bin/env node
import { CommanderError } from "commander";
import { messageOf, UsageError } from "../errors.js";
import { printable } from "../render/escape.js";
import { unprinted } from "./output.js";
import { program } from "./program.js";

function fail(error: unknown): void {
  process.exitCode = error instanceof UsageError ? 2 : 1;
  console.error(process.env.CODEGLOSS_DEBUG ? error : `codegloss: ${printable(messageOf(error))}`);
}

// A reader such as `head` may stop early. The work still goes on to its end, and to its own exit status.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") fail(unprinted(error));
});
process.stderr.on("error", () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else fail(error);
}
