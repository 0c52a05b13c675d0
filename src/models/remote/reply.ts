/** One message from a server, before it is read. */
export interface Reply {
  content: string;
  /** What the server parted from the content as the model's thinking. */
  thinking: string;
  cutOff: boolean;
}

export interface Reading {
  /** The content without any thinking. */
  text: string;
  /** The model thought, whether or not it came to an end. */
  hasThought: boolean;
}

const OPENING = /^\s*(<think>|\[THINK\])/;
const CLOSING = /<\/think>|\[\/THINK\]/;
const CLOSING_LINE = /^<\/think>$/m;

/**
 * A server that does not know a model's tags leaves them in the content, and the template may have written the first.
 * Unless a thought `isExpected`, a lone closing tag within a line is taken for words about code that holds one.
 */
export function readingOf({ content, thinking }: Reply, isExpected: boolean): Reading {
  const closing = (OPENING.test(content) || (isExpected && !thinking) ? CLOSING : CLOSING_LINE).exec(content);
  if (!closing) {
    return OPENING.test(content) ? { text: "", hasThought: true } : { text: content, hasThought: !!thinking.trim() };
  }
  // Told not to think, some models write the two tags with nothing between.
  const thought = thinking + content.slice(0, closing.index).replace(OPENING, "");
  return { text: content.slice(closing.index + closing[0].length).trimStart(), hasThought: !!thought.trim() };
}

/** The choice that a reply holds, as a JSON string or bare. The grammar lets spaces follow until the tokens run out. */
export function choiceIn(reply: Reply, choices: string[]): string | undefined {
  // LM Studio files a thinking model's constrained answer under its thinking.
  const text = (reply.content.trim() ? readingOf(reply, true).text : reply.thinking).trim();
  const value = stringIn(text) ?? (reply.cutOff ? undefined : text);
  return choices.find((choice) => choice === value);
}

function stringIn(json: string): string | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return typeof value === "string" ? value : undefined;
  } catch {
    return undefined;
  }
}
