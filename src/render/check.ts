import { verdictOf } from "../review/gist.js";
import type { Report } from "../review/report.js";
import { shorten } from "../text.js";
import { printable, prose } from "./escape.js";
import { renderSummary } from "./markdown.js";
import type { Links } from "./markup.js";

/** GitHub's 65,535 are bytes, and a UTF-16 code unit takes up to three. */
const SUMMARY_LENGTH = Math.floor(65_535 / 3);
const TITLE_LENGTH = 255;
const CAUSE_LENGTH = 2000;

export type CheckNews = { report: Report } | { title: string; cause?: string };

/** What a check run shows. */
export function renderCheck(news: CheckNews, linksOf: (report: Report) => Links): { title: string; summary: string } {
  if (!("report" in news)) {
    // Cut before it is escaped, or a code span could lose its end.
    return { title: news.title, summary: prose(shorten(news.cause ?? `${news.title}.`, CAUSE_LENGTH)) };
  }
  const { report } = news;
  const summary = renderSummary(report, { links: linksOf(report), commented: new Map(), maxLength: SUMMARY_LENGTH });
  return { title: shorten(printable(verdictOf(report)), TITLE_LENGTH), summary };
}
