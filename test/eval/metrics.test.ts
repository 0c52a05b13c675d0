import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { pairedGain } from "../../src/eval/interval.js";
import { scoresOf } from "../../src/eval/metrics.js";
import { recommend } from "../../src/eval/recommend.js";
import { packagePath } from "../../src/package-files.js";

const EXPECTED = JSON.parse(readFileSync(packagePath("fixtures/eval/expected.json"), "utf8"));

test.each(EXPECTED)("%j and %j score as in NLTK and rouge_score", (reference: any, answer: any, ...scores: any[]) => {
  const [bleu, rougeL, meteor] = scores.map((score) => expect.closeTo(score, 6));
  expect(scoresOf(reference, answer)).toEqual({ bleu, rougeL, meteor });
});

test("words with accents are words", () => {
  expect(scoresOf("größte Fläche", "größte Höhe").rougeL).toBe(0.5);
});

const spread = Array.from({ length: 400 }, (_, item) => (item % 20) / 20);

test("the interval is paired: a small steady gain shows through a wide spread", () => {
  const gain = pairedGain(
    spread.map((score) => score + 0.01),
    spread,
  );
  expect(gain).toEqual({ mean: expect.closeTo(0.01), low: expect.closeTo(0.01, 6), high: expect.closeTo(0.01, 6) });
});

test("the interval is about two standard errors either way", () => {
  const { low, high } = pairedGain(
    spread.map((_, item) => item % 2),
    spread.map(() => 0),
  );
  expect([low, high]).toEqual([expect.closeTo(0.451, 2), expect.closeTo(0.549, 2)]);
});

test("the configured strategy gives way to a clear win, and not to a lead that may be chance", () => {
  const against = (rougeL) =>
    recommend(
      [
        { model: null, strategy: "blend", rougeL: spread },
        { model: null, strategy: "token", rougeL },
      ],
      "blend",
    );
  expect(against(spread.map((score) => score + 0.02))).toMatchObject({ strategy: "token", isChange: true });
  expect(against(spread.map((score) => 0.96 - score))).toMatchObject({ strategy: "blend", isChange: false });
});
