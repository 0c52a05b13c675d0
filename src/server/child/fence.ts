import type { Connection } from "../../forges/host.js";

/** `request` is among them because it is read just before each push with git. */
const FORGE_WRITES = [
  "request",
  "openThreads",
  "editThread",
  "deleteThread",
  "addComment",
  "editComment",
  "deleteComment",
] as const;

/** So is `latest`. */
const PROPOSAL_WRITES = ["latest", "open", "edit", "close"] as const;

/** The same connection, with each write waiting on `beforeWrite`. */
export function fenced(connection: Connection, beforeWrite: () => Promise<void>): Connection {
  function fence<T extends Record<K, (...args: never[]) => Promise<unknown>>, K extends keyof T>(
    target: T,
    methods: readonly K[],
  ): T {
    const guarded = methods.map((method) => [
      method,
      (...args: never[]) => beforeWrite().then(() => target[method](...args)),
    ]);
    return { ...target, ...Object.fromEntries(guarded) };
  }
  return {
    project: connection.project,
    forge: (number) => fence(connection.forge(number), FORGE_WRITES),
    conversation: (number) => fence(connection.conversation(number), ["reply"]),
    proposals: fence(connection.proposals, PROPOSAL_WRITES),
  };
}
