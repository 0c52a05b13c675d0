/** Called as long work advances. A task is over when `done` reaches `total`. */
export type Progress = (update: { task: string; done: number; total: number; unit?: "bytes" }) => void;
