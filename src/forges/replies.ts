import type { Forge } from "./forge.js";
import type { Conversation, Remark } from "./host.js";
import { type ReplyMarker, readReplyMarker, readSummaryMarker, writeMarker } from "./marker.js";

const TOO_LONG = "The reply is longer than a comment may be. Run `codegloss review` in a clone to see this change.";

/** Markdown, and what its marker records. */
export interface Reply extends Omit<ReplyMarker, "to"> {
  text: string;
}

/** A forge may number inline comments apart from the others. */
function keyOf({ id, thread }: Remark): string {
  return thread ? `${thread}/${id}` : id;
}

function answers(remark: Remark): (body: string) => boolean {
  return (body) => readReplyMarker(body)?.to === keyOf(remark);
}

export async function isAnswered(conversation: Conversation, remark: Remark): Promise<boolean> {
  return (await conversation.replies(remark)).some(answers(remark));
}

/** The reply is the last write, since it marks the remark as answered. */
export async function postReply(
  { forge, conversation }: { forge: Forge; conversation: Conversation },
  remark: Remark,
  { text, ...record }: Reply,
): Promise<void> {
  const marked = (said: string): string => `${writeMarker("reply", { to: keyOf(remark), ...record })}\n${said}`;
  const body = marked(marked(text).length <= forge.maxBodyLength ? text : TOO_LONG);
  // A review reads no replies inside threads, so what it must honour also stands on the request itself.
  if (remark.thread && (record.ignore || record.resume)) {
    await forge.addComment(body);
    // Where a forge cannot be sure to reply in a thread, a comment on the request counts as the reply.
    if (await isAnswered(conversation, remark)) return;
  }
  await conversation.reply(remark, body);
}

/** The reply that a stopped run put on the request, and has still to put in the remark's thread. */
export async function unfinishedReply(forge: Forge, remark: Remark): Promise<string | undefined> {
  return remark.thread ? (await forge.comments()).map(({ body }) => body).find(answers(remark)) : undefined;
}

/** Whether the summary, or a reply on the request, in our threads or in the remark's, offers this commit. */
export async function isOffered(
  { forge, conversation }: { forge: Forge; conversation: Conversation },
  remark: Remark,
  commit: string,
): Promise<boolean> {
  const offers = (body: string): boolean => (readSummaryMarker(body) ?? readReplyMarker(body))?.offered === commit;
  if ((await forge.comments()).some(({ body }) => offers(body))) return true;
  const answered = (await forge.threads()).flatMap(({ id, answered }) => (answered ? [id] : []));
  for (const thread of new Set([remark.thread, ...answered])) {
    if (thread && (await conversation.replies({ ...remark, thread })).some(offers)) return true;
  }
  return false;
}
