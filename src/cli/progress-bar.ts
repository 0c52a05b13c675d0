import { Presets, SingleBar } from "cli-progress";
import type { Progress } from "../progress.js";
import { printable } from "../render/escape.js";

/** Work that is over sooner than this shows no bar. */
const PATIENCE_MS = 700;

/** A bar on a terminal, and elsewhere a line every ten seconds. */
export function progressBar(stream: NodeJS.WriteStream): Progress {
  let current: { task: string; bar: SingleBar; timer: NodeJS.Timeout } | undefined;
  let value = 0;
  const finish = (): void => {
    clearTimeout(current?.timer);
    current?.bar.stop();
    current = undefined;
  };
  return ({ task, done, total, unit }) => {
    const scale = (amount: number): number => (unit === "bytes" ? Math.round(amount / 1e6) : amount);
    if (current?.task !== task) {
      finish();
      const format = `{task} ${stream.isTTY ? "{bar} " : ""}{value}/{total}${unit === "bytes" ? " MB" : ""}`;
      const settings = {
        stream,
        format,
        barsize: 20,
        clearOnComplete: true,
        noTTYOutput: true,
        notTTYSchedule: 10_000,
        linewrap: null,
      };
      const bar = new SingleBar(settings, Presets.shades_classic);
      const timer = setTimeout(() => bar.start(scale(total), value, { task: printable(task) }), PATIENCE_MS).unref();
      current = { task, bar, timer };
    }
    value = scale(done);
    if (current.bar.isActive) current.bar.update(value);
    if (done >= total) finish();
  };
}
