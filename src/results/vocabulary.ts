import type { ParsedFile } from "../languages/language.js";
import { calleeName, type Syntax } from "../languages/syntax.js";
import { words } from "../text.js";

// A word that the code spells is in the diff or beside it. Any other may have come from the data, and is not posted.

export interface Vocabulary {
  /** Of variables, functions and keywords, and the numbers that the code spells. */
  names: Set<string>;
  strings: Set<string>;
  /** The words of those strings that could be printed. The others are compared with data, or list its values. */
  labels: Set<string>;
}

/** What statistics go by. The vaguer ones, such as a `score`, a `mean` or a `rate`, are as often a person's. */
export const STATISTICS = words(`
  estimate estimates coef coefs coefficient coefficients beta effect error stderr se p pvalue pval pr t z f statistic chisq df
  ci conf lower upper lwr upr low high or hr odds hazard r2 rsq squared aic bic loglik deviance n nobs count accuracy acc precision
  recall f1 f2 auc auroc roc rmse mse mae mape loss logloss kappa sensitivity specificity brier concordance correlation intercept`);
/** What stands around them in a label. */
export const AROUND_STATISTICS = words(`
  std standard err value values adj adjusted r mean median sd score scores ratio test train training validation val cv balanced macro
  micro weighted avg term variable metric model best sem total rows observations the of for is and in on`);

export function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/\p{L}[\p{L}\d]*/gu) ?? [];
}

export function tokensIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
}

/** Without the slots of a pattern, and the escapes, which would stick to the next word. */
const plain = (text: string): string => text.replace(/%[-+ 0#]*\d*(\.\d+)?[a-z]|\\[nt]/g, " ");

export function vocabularyOf(code: Iterable<Syntax>): Vocabulary {
  const vocabulary: Vocabulary = { names: new Set(), strings: new Set(), labels: new Set() };
  function visit(node: Syntax, isData: boolean): void {
    const isText = node.type === "string" || node.type === "text";
    const tokens = isText ? [...tokensIn(node.value), ...tokensIn(plain(node.value))] : tokensIn(node.value);
    for (const token of tokens) {
      (isText ? vocabulary.strings : vocabulary.names).add(token);
      if (isText && !isData) vocabulary.labels.add(token);
    }
    const holdsData =
      /^(index|list|set)$/.test(node.type) ||
      (node.type === "operator" && /^([=!]=|%in%|(not )?in)$/.test(node.value)) ||
      /^(c|factor|isin|query|case_when|if_?else|recode|map|replace)$/.test(calleeName(node) ?? "");
    for (const child of node.children) visit(child, node.type === "argument" ? isData : holdsData);
  }
  for (const statement of code) visit(statement, false);
  return vocabulary;
}

export function codeOf(files: ParsedFile[]): Syntax[] {
  return files
    .flatMap((file) => [file, file.inline])
    .flatMap((file) => file?.chunks.flatMap(({ statements }) => statements) ?? []);
}

export function joinedVocabulary(...all: Vocabulary[]): Vocabulary {
  const union = (part: keyof Vocabulary): Set<string> => new Set(all.flatMap((one) => [...one[part]]));
  return { names: union("names"), strings: union("strings"), labels: union("labels") };
}

const isOfStatistics = (word: string): boolean => STATISTICS.has(word) || AROUND_STATISTICS.has(word);

function isKnownToken(token: string, { names, strings }: Vocabulary): boolean {
  return names.has(token) || strings.has(token) || isOfStatistics(token);
}

/** R writes a factor's level straight after its name. */
export function isSpelt(text: string, vocabulary: Vocabulary): boolean {
  const isJoined = (token: string): boolean =>
    [...token].some(
      (_, at) => at > 1 && vocabulary.names.has(token.slice(0, at)) && vocabulary.strings.has(token.slice(at)),
    );
  return tokensIn(text).every((token) => isKnownToken(token, vocabulary) || (token.length < 60 && isJoined(token)));
}

/** The last word that the code spells before a level that it does not: `id` in `patient_idP7` and in `C(id)[T.7]`. */
export function factorOf(term: string, vocabulary: Vocabulary): string | undefined {
  const tokens = tokensIn(term.replace("[T.", "["));
  const at = tokens.findIndex((token) => !isSpelt(token, vocabulary));
  const starts = [...(tokens[at] ?? "")].map((_, end, all) => all.slice(0, end).join(""));
  return (
    starts.findLast((start) => start.length > 1 && isKnownToken(start, vocabulary)) ??
    (at > 0 ? tokens[at - 1] : undefined)
  );
}

export function isLabel(text: string, { labels }: Vocabulary): boolean {
  return wordsIn(text).every((word) => labels.has(word) || isOfStatistics(word));
}

export function namesAStatistic(text: string): boolean {
  const all = wordsIn(text);
  return /^\d+(\.\d+)? ?%$/.test(text) || (all.some((word) => STATISTICS.has(word)) && all.every(isOfStatistics));
}

/** The text with "…" for each run of words that the code does not spell, and that are not among `also`. */
export function masked(text: string, vocabulary: Vocabulary, also?: ReadonlySet<string>): string {
  return text
    .replace(/[\p{L}\d]+/gu, (token) => {
      const word = token.toLowerCase();
      return isKnownToken(word, vocabulary) || also?.has(word) || /^\d$/.test(word) ? token : "…";
    })
    .replace(/…([^\p{L}\d/]{0,2}…)+/gu, "…");
}
