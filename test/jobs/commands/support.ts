import { parseEvent } from "../../../src/forges/github/event.js";
import { answerRemark } from "../../../src/jobs/answer-remark.js";
import { reviewRequest } from "../../../src/jobs/review-request.js";
import { visible } from "../../forges/reports.js";
import { scriptedModel } from "../../support/changes.js";
import { ANSWER } from "../../support/counting-ollama.js";
import { connect } from "../../support/github/connect.js";
import { startGitHub } from "../../support/github/double.js";
import { temporaryFolder } from "../../support/repository.js";

/** A pull request on the double, and a bot with one cache. `model` may be swapped, or set to null. */
export async function startBot(base, head, options?) {
  const github = await startGitHub(base, head, options);
  const cacheRoot = temporaryFolder();
  const jobOf = ({ token = "pushing-token", ...rest }: any = {}) => ({
    ...connect(github, token),
    modelsFor: () => ({ openModel: bot.model && (async () => bot.model) }),
    cacheRoot,
    dryRun: false,
    retryPausesMs: [],
    ...rest,
  });
  const bot = {
    github,
    model: scriptedModel([ANSWER]),
    jobOf,
    review: (job?): Promise<any> => reviewRequest(jobOf(job)),
    remark: (body, where?) => (parseEvent(...(github.say(body, where) as [string, object])) as any).remark,
    answer: (remark, job?) => answerRemark(jobOf(job), remark),
    /** Comments, and gives the text of the reply, or null for silence. */
    async say(body, { root, login, ...job }: any = {}) {
      const remark = bot.remark(body, { root, login });
      await bot.answer(remark, job);
      const last = (root ? github.inline : github.conversation).at(-1);
      return String(last.id) === remark.id ? null : visible(last);
    },
    lastPrompt: () => bot.model.prompts.at(-1).at(-1).content,
  };
  return bot;
}
