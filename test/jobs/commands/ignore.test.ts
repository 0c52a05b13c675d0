import { expect, test } from "@jest/globals";
import { visible } from "../../forges/reports.js";
import { startBot } from "./support.js";

/** Each function gets an edit of its own, so that none shares a comment. */
const files = (limits, step) =>
  Object.fromEntries(
    Object.entries(limits).map(([path, name], index) => [
      path,
      `${name} <- function(df, limit${index} = ${index + step}) {\n  df[df$x${index} > limit${index}, ]\n}\n`,
    ]),
  );
const PATHS = { "R/old/a.R": "first", "R/older.R": "second", "my scripts/a.R": "third", "fourth/b.R": "fourth" };

async function start() {
  const bot = await startBot(files(PATHS, 10), files(PATHS, 20));
  bot.model = null;
  const commented = async () => (await bot.review()) && bot.github.inline.map(({ path }) => path).sort();
  return { bot, commented };
}

test("an ignored folder silences its files, later ones too, until it is resumed with all inside it", async () => {
  const { bot, commented } = await start();
  expect(await bot.say("/gloss ignore first")).toContain("`first()`");
  expect(await bot.say("/gloss ignore R/old")).toMatch(/code in `R\/old\/` again.*`\/gloss resume R\/old\/`/);
  bot.github.push({ "R/old/new.R": "later <- function(df) df[df$y > 1, ]\n" });
  expect(await commented()).toEqual(["R/older.R", "fourth/b.R", "my scripts/a.R"]);
  expect(visible(bot.github.conversation.at(-1))).toMatch(/Ignored until.*`later\(\)`/);

  for (const inside of ["later", "R/old/a.R"]) {
    expect(await bot.say(`/gloss resume ${inside}`)).toBe(
      "All of `R/old` is ignored. Comment `/gloss resume ./R/old`.",
    );
  }
  expect(await bot.say("/gloss resume fourth/")).toBe("Nothing in `fourth/` is ignored.");
  await bot.say("/gloss resume ./R/old");
  expect(await commented()).toContain("R/old/a.R");
});

test("a file is named by its path or the end of it, and a function comes before a folder of its name", async () => {
  const { bot, commented } = await start();
  expect(await bot.say("/gloss ignore a.R")).toMatch(/More than one.*`R\/old\/a.R`.*`my scripts\/a.R`/s);
  for (const wrong of ["R/none", "../R", "/"])
    expect(await bot.say(`/gloss ignore ${wrong}`)).toContain("nothing named");
  expect(await bot.say("/gloss ignore older.R")).toContain("`R/older.R`");
  expect(await bot.say("/gloss ignore `my scripts/a.R`")).toContain("/gloss resume `my scripts/a.R`");
  expect(await bot.say("/gloss ignore fourth")).toContain("`fourth()`");
  expect(await commented()).toEqual(["R/old/a.R"]);
});

test("a reply that an earlier release wrote still silences its unit, and is undone with its file", async () => {
  const { bot, commented } = await start();
  const { id } = (await bot.review()).report.changes.find(({ name }) => name === "second");
  const body = `<!-- codegloss:reply v1 ${JSON.stringify({ to: "1", ignore: [id] })} -->\nIgnored.`;
  bot.github.add("conversation", { login: "github-actions[bot]", body });
  expect(await commented()).not.toContain("R/older.R");
  await bot.say("/gloss resume R/older.R");
  expect(await commented()).toContain("R/older.R");
});
