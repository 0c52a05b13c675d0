/** The encoder reads pieces `from` to `to`, and its answer is taken for `start` to `end`. The ends are exclusive. */
export interface Window {
  from: number;
  start: number;
  end: number;
  to: number;
}

/** Covers pieces of these sizes once each, with some of their neighbours on both sides. */
export function windowsOf(sizes: number[], budget: { coreTokens: number; contextTokens: number }): Window[] {
  const fitting = (first: number, step: 1 | -1, tokens: number): number => {
    let [count, left] = [0, tokens];
    for (;;) {
      left -= sizes[first + count * step] ?? Number.POSITIVE_INFINITY;
      if (left < 0) return count;
      count++;
    }
  };
  const windows: Window[] = [];
  for (let start = 0; start < sizes.length; ) {
    const end = start + Math.max(fitting(start, 1, budget.coreTokens), 1);
    const from = start - fitting(start - 1, -1, budget.contextTokens);
    windows.push({ from, start, end, to: end + fitting(end, 1, budget.contextTokens) });
    start = end;
  }
  return windows;
}
