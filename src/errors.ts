/** The user asked for something that cannot be meant: a bad flag, ref or config. The command line exits with 2. */
export class UsageError extends Error {}

export function messageOf(error: unknown): string {
  return (error as Partial<Error> | null)?.message ?? String(error);
}
