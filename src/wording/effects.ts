import type { Effect } from "../changes/facts/fact.js";
import { code, count, list } from "../text.js";
import { codes } from "./lists.js";

const MOST = { effects: 2, length: 260 };
const SAYS = { warning: "warns", message: "prints" };

const stepsText = (steps: string[]): string => codes(steps, 3);

/** What a body does. The way in which it ends is never left out. */
export function effectsText(effects: Effect[], most = MOST.effects): string {
  const last = effects.at(-1);
  if (!last) return "does nothing";
  if (effects.length <= most) return list(effects.map((effect) => effectText(effect, 1)));
  const leaves = last.does === "returns" || last.does === "raises";
  const rest = count(effects.length - 1, `${leaves ? "" : "more "}statement`);
  return leaves ? `runs ${rest} and ${effectText(last, 1)}` : `${effectText(effects[0] ?? last, 1)} and runs ${rest}`;
}

function branchText({ condition, body, otherwise }: Extract<Effect, { does: "tests" }>, most: number): string {
  const deed = effectsText(body, most);
  const own = body.some(hasBody) ? `${deed}, all only if ${code(condition)}` : `${deed} when ${code(condition)}`;
  return otherwise.length > 0 ? `${own}; otherwise it ${effectsText(otherwise, most)}` : own;
}

function fullText(effect: Effect, most: number): string {
  switch (effect.does) {
    case "sets":
      return `sets ${code(effect.subject)} to ${code(effect.code)}`;
    case "cleans":
      return `drops the missing values from ${code(effect.subject)}`;
    case "updates":
      return `updates ${code(effect.subject)} with ${stepsText(effect.steps)}`;
    case "pipes":
      return `passes ${code(effect.subject)} through ${stepsText(effect.steps)}`;
    case "computes":
      return `computes ${code(effect.subject)} from ${codes(effect.from, 3)}${effect.by.length > 0 ? `, with ${stepsText(effect.by)}` : ""}`;
    case "says":
      return `${SAYS[effect.how]} ${code(effect.code)}`;
    case "raises":
      return effect.error ? `raises ${code(effect.error)}` : "stops with an error";
    case "breaks":
      return "leaves the loop";
    case "continues":
      return "skips to the loop's next round";
    case "imports":
      return `imports ${codes(effect.names, 4)}`;
    case "tests":
      return branchText(effect, most);
    case "loops": {
      const range = effect.variable ? `for each ${code(effect.variable)} in` : "while";
      return `${effectsText(effect.body, most)}, ${range} ${code(effect.over)}`;
    }
    case "tries":
      return `${effectsText(effect.body, most)}${effect.catches.length > 0 ? `, and catches ${codes(effect.catches, 3)}` : ", in a `try`"}`;
    default:
      return effect.code === null
        ? `${effect.does} ${effect.does === "returns" ? "early" : "nothing"}`
        : `${effect.does} ${code(effect.code)}`;
  }
}

/** As a clause whose subject is the unit. */
export function effectText(effect: Effect, most = MOST.effects): string {
  const text = [fullText(effect, most), fullText(effect, 1)].find(({ length }) => length <= MOST.length);
  if (text) return text;
  if (effect.does === "tests") return `branches on ${code(effect.condition)}`;
  return effect.does === "loops"
    ? `loops ${effect.variable ? "over" : "while"} ${code(effect.over)}`
    : fullText(effect, 1);
}

/** "No longer" before several deeds would leave open which of them it denies. */
export function changeText(effect: Effect, isAdded: boolean): string {
  if (isAdded) return `now ${effectText(effect)}`;
  const isSingle = "body" in effect && effect.body.length === 1 && !effect.body.some(hasBody);
  if (effect.does === "tests" && !(isSingle && effect.otherwise.length === 0))
    return `drops the branch on ${code(effect.condition)}`;
  if (effect.does === "loops") return `drops the loop ${effect.variable ? "over" : "on"} ${code(effect.over)}`;
  if (effect.does === "tries") return `drops the ${code("try")} that ${effectsText(effect.body, 1)}`;
  return `no longer ${effectText(effect)}`;
}

/** Whether a quote of one line would leave out what it does. */
export function hasBody({ does }: Effect): boolean {
  return does === "tests" || does === "loops" || does === "tries";
}
