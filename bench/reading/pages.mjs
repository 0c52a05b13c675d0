// A review as a judge gets it: what is folded is left out, and all else has a number to be judged by.
import { createHash } from "node:crypto";

/** Whether the first of two builds is report A for this commit. */
export const isInOrder = (commit) => createHash("sha256").update(`order ${commit}`).digest()[0] % 2 === 0;

/** A bullet is an item of a list or of a table's last column. */
export function numbered(markdown) {
  const counts = { bullets: 0, comments: 0 };
  const bullet = (text) => `[b${++counts.bullets}] ${text}`;
  const lines = markdown
    .replace(/(?<=.)<details><summary>(.*?)<\/summary>.*?<\/details>/g, "(folded: $1)")
    .replace(/<details><summary>(.*?)<\/summary>.*?<\/details>/gs, "(folded: $1)")
    .split("\n")
    .filter(Boolean);
  const text = lines.map((line, at) => {
    if (line === "---") return `\nINLINE COMMENT [c${++counts.comments}]`;
    if (line.startsWith("- ")) return `- ${bullet(line.slice(2))}`;
    if (!line.startsWith("| ") || lines[at + 1]?.startsWith("|-")) return line;
    const cells = line.slice(2, -2).split(" | ");
    return `| ${[...cells.slice(0, -1), cells.at(-1).split("<br>").map(bullet).join(" ")].join(" | ")} |`;
  });
  return { text: text.join("\n"), ...counts };
}
