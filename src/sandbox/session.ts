import { randomUUID } from "node:crypto";
import type { Language } from "../languages/language.js";
import { packagePath } from "../package-files.js";
import { code, shorten } from "../text.js";
import type { Interpreter } from "./interpreter.js";
import type { Launcher } from "./launcher.js";
import { CannotRun, SANDBOX_LIMITS } from "./limits.js";
import { type Reply, type Request, replySchema, type Stop, stoppedBy } from "./protocol.js";

/** One interpreter with the project loaded. It starts when first asked, and again after a request has ended it. */
export interface Session {
  ask(request: Request): Promise<Reply>;
  close(): Promise<void>;
}

export interface SessionOptions {
  language: Language;
  launcher: Launcher;
  interpreter: Interpreter;
  tree: string;
  /** What the language tells its harness of the project. */
  job: Record<string, unknown>;
  /** Tests run at the true time, in another zone and with another order of sets, so that they depend on none. */
  purpose: "examples" | "tests";
  /** The tree has its credentials, so nothing that the code says may be repeated. */
  unmasked?: boolean;
}

/** Noon on a Wednesday in mid-June 2024, far from the ends of days, months and summer time. */
const FROZEN_AT = Date.UTC(2024, 5, 12, 12) / 1000;
/** The harness stops an example itself, unless it is stuck in compiled code or ignores the request. */
const GRACE_SECONDS = 3;
const LONGEST_LINE = 4_000_000;
const ONE_THREAD = ["OMP", "OPENBLAS", "MKL", "NUMEXPR", "R_DATATABLE"].map((name) => [`${name}_NUM_THREADS`, "1"]);

interface Connection {
  exchange(message: unknown, seconds: number): Promise<Reply>;
  isOpen(): boolean;
  /** The scripts and imports that it has been given, and so needs no more time for. */
  loaded: Set<string>;
  close(): Promise<void>;
}

export function openSession(options: SessionOptions): Session {
  let connection: Connection | undefined;
  let failure: CannotRun | undefined;
  return {
    async ask(request) {
      if (failure) throw failure;
      try {
        if (!connection?.isOpen()) connection = await connect(options);
      } catch (error) {
        if (error instanceof CannotRun) failure = error;
        throw error;
      }
      const { loaded } = connection;
      const known = loaded.size;
      for (const item of ["", ...request.load, ...request.imports]) loaded.add(item);
      const reply = await connection.exchange(
        request,
        request.seconds + (loaded.size > known ? SANDBOX_LIMITS.loadSeconds : GRACE_SECONDS),
      );
      if (reply.isLast) await connection.close();
      return reply;
    },
    close: async () => connection?.close(),
  };
}

async function connect(options: SessionOptions): Promise<Connection> {
  const { language, launcher, interpreter, tree, job, purpose } = options;
  const { command, encode } = language.examples.runtime;
  const fixed = purpose === "examples";
  const variables = {
    ...Object.fromEntries(ONE_THREAD),
    ...interpreter.variables,
    LANG: "C.UTF-8",
    USER: "example",
    TZ: fixed ? "UTC" : "Pacific/Auckland",
    PYTHONHASHSEED: fixed ? "0" : "1",
  };
  const running = await launcher({
    interpreter,
    tree,
    harness: packagePath("harness", language.name),
    command,
    variables,
  });
  const { child } = running;
  // It sets replies apart from whatever else reaches standard output.
  const prefix = randomUUID();
  let [pending, complaints, open] = ["", "", true];
  let waiting: ((reply: Reply) => void) | undefined;

  const end = (stop: Stop): void => {
    open = false;
    running.kill();
    waiting?.(stoppedBy(running.passed ?? stop));
  };
  const ended = new Promise<void>((resolve) => {
    child.once("error", () => resolve()).once("exit", () => resolve());
  });
  child.once("error", () => end("crash")).once("close", () => end("crash"));
  child.once("exit", running.kill);
  child.stdin?.on("error", () => {});
  child.stderr?.setEncoding("utf8").on("data", (data: string) => {
    complaints = (complaints + data).slice(-2000);
  });
  child.stdout?.setEncoding("utf8").on("data", (data: string) => {
    const lines = (pending + data).split("\n");
    pending = lines.pop() ?? "";
    if (pending.length > LONGEST_LINE) return end("output");
    for (const line of lines) if (line.startsWith(prefix)) waiting?.(replyIn(line.slice(prefix.length)));
  });

  const connection: Connection = {
    isOpen: () => open,
    loaded: new Set(),
    exchange: (message, seconds) =>
      new Promise((resolve) => {
        const timer = setTimeout(() => end("time"), seconds * 1000);
        waiting = (reply) => {
          clearTimeout(timer);
          waiting = undefined;
          resolve(reply);
        };
        child.stdin?.write(`${encode(message)}\n`);
      }),
    close() {
      end("crash");
      return ended;
    },
  };
  const { outputBytes, loadSeconds } = SANDBOX_LIMITS;
  const greeting = { ...job, ...running.places, prefix, outputBytes, frozenAt: fixed ? FROZEN_AT : null };
  const { stopped, error } = await connection.exchange(greeting, loadSeconds);
  if (!stopped && !error) return connection;
  await connection.close();
  if (stopped === "time") throw new CannotRun(`The project did not load within ${loadSeconds} seconds.`);
  if (options.unmasked) throw new CannotRun("The project does not load with its credentials in place.");
  const said = error ?? complaints.trim().split("\n").at(-1) ?? "";
  const cause = code(shorten(said.replaceAll(interpreter.program, language.title).replace(/\s+/g, " "), 300));
  throw new CannotRun(`${error ? "The project does not load" : `${language.title} stopped as it started`}: ${cause}`);
}

function replyIn(json: string): Reply {
  try {
    return replySchema.parse(JSON.parse(json));
  } catch {
    return stoppedBy("unreadable");
  }
}
