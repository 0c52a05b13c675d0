import { getSystemErrorMap } from "node:util";

/** The user asked for something that cannot be meant: a bad flag, ref or config. The command line exits with 2. */
export class UsageError extends Error {}

export function messageOf(error: unknown): string {
  return (error as Partial<Error> | null)?.message ?? String(error);
}

/** Why a system call failed, such as "no space left on device", without its path. Undefined for any other error. */
export function systemCauseOf(error: unknown): string | undefined {
  const { syscall, errno } = (error ?? {}) as NodeJS.ErrnoException;
  return syscall && errno ? getSystemErrorMap().get(errno)?.[1] : undefined;
}
