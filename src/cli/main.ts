#!/usr/bin/env node
import { unprinted } from "./output.js";
import { fail, run } from "./run.js";

// A reader such as `head` may stop early. The work still goes on to its end, and to its own exit status.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") fail(unprinted(error));
});
process.stderr.on("error", () => {});

await run(process.argv.slice(2));
