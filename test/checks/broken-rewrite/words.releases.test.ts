import { expect, test } from "vitest";
import { RELEASES, release } from "../../support/index.js";
import { breaks } from "./pairs.js";

const RUNNERS = [
  "",
  "npx ",
  "pnpx ",
  "npm exec ",
  "npm x ",
  "pnpm exec ",
  "pnpm dlx ",
  "bunx ",
  "uv run ",
  "timeout 5 ",
];
const TOOLS = [
  "tsc -b",
  "eslint .",
  "prettier .",
  "jest x",
  "vitest run",
  "next build",
  "playwright test",
  "prisma db",
];
const OTHERS = `cat -n f,head -5 f,head --lines 5 f,tail -n 5 f,python3 -m mypy .,pip3 list,golangci run,bin/rails test,
bundle exec rake test,bin/rspec,php bin/phpunit,vendor/bin/pest,php run-tests.php,./mvnw test,mvnd.cmd test,gradlew.bat test`;
const SOUND = [...RUNNERS.flatMap((runner) => TOOLS.map((tool) => runner + tool)), ...OTHERS.split(/,\n?/)];

test.each(RELEASES)("the table holds each sound mapping of %s", async (version) => {
  const rewrites = (await (await release(version)).hook(SOUND.join("; "))).text.split("; ");
  expect(rewrites.filter((rewrite, index) => !rewrite.endsWith(SOUND[index])).length).toBeGreaterThan(50);
  expect(SOUND.filter((command, index) => breaks(command, rewrites[index]).length > 0)).toEqual([
    "python3 -m mypy .",
    "bin/rails test",
  ]);
});
