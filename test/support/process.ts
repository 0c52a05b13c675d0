import { execFile } from "node:child_process";

/** Asynchronous, since the doubles that the program calls live in this process. Never rejects. */
export function runProgram(program, args, options): Promise<{ code: number; stdout: string; stderr: string }> {
  return new Promise((resolve) => {
    execFile(program, args, { maxBuffer: Infinity, ...options }, (error, stdout, stderr) =>
      resolve({ code: error ? Number(error.code ?? 1) : 0, stdout: String(stdout), stderr: String(stderr) }),
    );
  });
}
