import type { Cell } from "../../examples.js";

export function literal(cell: Cell): string {
  if (typeof cell === "boolean") return cell ? "True" : "False";
  return cell === null ? "None" : JSON.stringify(cell);
}

export function sequence(items: string[]): string {
  return `[${items.join(", ")}]`;
}

export function mapping(entries: [string, string][]): string {
  return `{${entries.map(([key, value]) => `${literal(key)}: ${value}`).join(", ")}}`;
}
