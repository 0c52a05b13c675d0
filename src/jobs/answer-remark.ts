import { BadConfig } from "../config/load.js";
import { ForgeDenied } from "../forges/forge.js";
import type { Remark } from "../forges/host.js";
import { Superseded } from "../forges/reconcile.js";
import { isAnswered, postReply, type Reply, unfinishedReply } from "../forges/replies.js";
import { prose } from "../render/escape.js";
import { HELP } from "../render/replies.js";
import { type Command, isCommand, parseCommand } from "./command.js";
import { apply } from "./commands/apply.js";
import { Declined, type Invocation, type RemarkJob } from "./commands/context.js";
import { docs } from "./commands/docs.js";
import { examples } from "./commands/examples.js";
import { ask, explain } from "./commands/explain.js";
import { ignore, resume } from "./commands/ignore.js";
import { results } from "./commands/results.js";

export interface RemarkResult {
  /** `ignored`: no command, not from someone who may give one, or answered before. */
  status: "answered" | "ignored" | "dry-run" | "read-only";
}

/** Carries out a `/gloss` command and replies once. It may be stopped anywhere and run again. */
export async function answerRemark(job: RemarkJob, remark: Remark): Promise<RemarkResult> {
  const { conversation } = job;
  // Our own comments start with a marker, so none of them gets past this, whoever's token wrote it.
  if (!isCommand(remark.body)) return skipped(job, "The comment does not start with /gloss.");
  try {
    if (!(await conversation.mayCommand(remark.author)))
      return skipped(job, `The forge does not say that ${remark.author} is a person with write access.`);
    return await answerOnce(job, {
      ...remark,
      thread: remark.thread ?? (await conversation.threadOf?.(remark)) ?? null,
    });
  } catch (error) {
    if (!(error instanceof ForgeDenied)) throw error;
    job.note(`The command got no reply, since the token may not read or comment there. ${error.message}`);
    return { status: "read-only" };
  }
}

function skipped({ note }: RemarkJob, reason: string): RemarkResult {
  note(`Nothing to answer. ${reason}`);
  return { status: "ignored" };
}

async function answerOnce(job: RemarkJob, remark: Remark): Promise<RemarkResult> {
  const { forge, conversation, dryRun } = job;
  if (await isAnswered(conversation, remark)) return skipped(job, "The comment has its reply.");
  const unfinished = !dryRun && (await unfinishedReply(forge, remark));
  if (unfinished) {
    await conversation.reply(remark, unfinished);
    return { status: "answered" };
  }

  const reply = await replyTo({ job, remark, request: await forge.request() });
  if (dryRun) {
    job.note(`Would reply: ${reply.text}`);
    return { status: "dry-run" };
  }
  // A command can take minutes, in which a second delivery of it may have been answered.
  if (await isAnswered(conversation, remark)) return skipped(job, "The comment has its reply.");
  await postReply(job, remark, reply);
  return { status: "answered" };
}

async function replyTo(invocation: Invocation): Promise<Reply> {
  if (!invocation.request.open) return { text: "This request is closed, so codegloss takes no commands on it." };
  try {
    return await carryOut(parseCommand(invocation.remark.body), invocation);
  } catch (error) {
    if (error instanceof Declined) return { text: error.message };
    if (error instanceof BadConfig) return { text: prose(`On the target branch, ${error.message}`) };
    if (error instanceof Superseded)
      return { text: "The request changed while the command ran, so it was stopped. Give it again." };
    throw error;
  }
}

async function carryOut(command: Command, invocation: Invocation): Promise<Reply> {
  switch (command.verb) {
    case "explain":
    case "why":
    case "usage":
      return explain(invocation, command.verb, command.name);
    case "ask":
      return ask(invocation, command.question);
    case "examples":
      return examples(invocation, command.name);
    case "results":
      return results(invocation);
    case "docs":
      return docs(invocation, command.name);
    case "apply":
      return apply(invocation);
    case "ignore":
      return ignore(invocation, command.name);
    case "resume":
      return resume(invocation, command.name);
    case "help":
      return { text: HELP };
  }
}
