// What the encoder has to beat. Both get the same pieces, words and conventions as it does.
import { readFileSync } from "node:fs";
import { decide } from "../../dist/src/stages/decide.js";
import { STAGES } from "../../dist/src/stages/stage.js";
import { wordsOfPieces } from "../../dist/src/stages/words.js";

/** The first that matches wins. */
const KEYWORDS = {
  saving: /\b(write\S*|save\S*|ggsave|to_(csv|excel|pickle|json)|dump|sink|png|pdf|tiff|jpeg|dev\.off)\(/,
  library: /^(import|from) |\b(library|require|source|setwd|options|install\.packages|p_load|rm)\(/,
  visualization:
    /\b(\S*plot\S*|geom_\S+|theme\S*|hist|lines|points|axis|legend|abline|mtext|par)\(|\b(plt|sns|ax|fig)\b/,
  load: /\b(read\S*|fread|load\S*|list\.files|glob|open)\(/,
  analysis:
    /\b(g?lm\S*|aov|anova|\S+\.test|ttest\S*|fit\S*|predict\S*|\S*score|emmeans|aic|cor|set\.seed|rnorm|runif|coef|confint|train\S*)\(|~|\bmodel\b/,
  wrangling:
    /\b(filter|select|mutate|subset|merge|\S+_join|group_?by|summari[sz]e|as\.\S+|[rc]bind|data\.?frame|head|str|drop\S*|fillna|astype|colnames|names)\(/,
};

const only = (stage) => STAGES.map((name) => Number(name === stage));

/** A statement with no keyword continues the stage before it. A comment describes code if it is plain prose. */
export const keywords = {
  label(outline) {
    let current = "wrangling";
    const scores = wordsOfPieces(outline).map(([words], index) => {
      const own = words.filter((word) => !/^[¶;{}]$/.test(word));
      const text = own.join(" ");
      if (outline.pieces[index].kind === "comment")
        return only(own.length < 3 || /[(=]|---/.test(text) ? "comment" : current);
      current = Object.keys(KEYWORDS).find((stage) => KEYWORDS[stage].test(text)) ?? current;
      return only(current);
    });
    return decide(outline, scores);
  },
};

/** Logistic regression over the words of a piece and of its neighbours, with the weights that linear.py wrote. */
export function linear(path) {
  const { bias, weights } = JSON.parse(readFileSync(path, "utf8"));
  return {
    label(outline) {
      const pieces = wordsOfPieces(outline);
      const scores = pieces.map(([own, above, below], index) => {
        const ownWords = (from, to) => pieces.slice(Math.max(from, 0), to).flatMap(([words]) => words);
        const sides = {
          0: own,
          "^": above,
          v: below,
          "<": ownWords(index - 2, index),
          ">": ownWords(index + 1, index + 3),
        };
        const features = new Set(Object.entries(sides).flatMap(([side, words]) => words.map((word) => side + word)));
        const odds = bias.map((start, stage) =>
          Math.exp([...features].reduce((sum, feature) => sum + (weights[feature]?.[stage] ?? 0), start)),
        );
        return odds.map((odd) => odd / odds.reduce((sum, other) => sum + other));
      });
      return decide(outline, scores);
    },
  };
}
