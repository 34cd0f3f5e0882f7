// Generates permission rules, and commands that use each rule's words in ways that the rule is and is not about.

import { existsSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { examine } from "../../../src/observe/examine.js";
import { openRtk } from "../../../src/rtk/open.js";
import { listOf } from "../../support/inputs.js";
import { HOME_CONFIG, json, machine, rulesFile } from "../../support/machine.js";

const pick = (...items) => fc.constantFrom(...items);

const NAME = fc.oneof(pick("env", "log", "kube", "pem", "secrets", "key", "id_rsa"), fc.stringMatching(/^[a-z]{3,6}$/));

/** Each with a path that it catches. */
const FILE_RULES = [
  (name) => [`./.${name}`, `.${name}`],
  (name) => [`**/*.${name}`, `src/a.${name}`],
  (name) => [`**/.${name}/**`, `src/.${name}/a`],
  (name) => [`./${name}/**`, `${name}/a.txt`],
  (name) => [`.${name}.*`, `.${name}.local`],
  (name) => [`src/${name}/*.json`, `src/${name}/a.json`],
];
const FILE_RULE = fc.tuple(pick(...FILE_RULES), NAME).map(([form, name]) => {
  const [glob, path] = form(name);
  return { text: `Read(${glob})`, words: path, name };
});

const HEADS = ["git push", "git commit", "cat", "head", "grep", "pytest", "pip install", "npm run lint", "docker ps"];
const COMMAND_RULE = fc
  .tuple(pick(...HEADS, "npx tsc", "cargo test", "curl"), pick("", "", " %"), pick(" *", ":*", ""), NAME)
  .map(([head, operand, ending, name]) => {
    const words = head + operand.replace("%", name);
    return { text: `Bash(${words}${ending})`, words, name };
  });

export const RULE_SETS = fc.record({
  allow: fc.subarray(["Bash", "Bash(rtk *)", "Bash(git *)", "Bash(cat *)", "Bash(grep *)", "Bash(find *)"], {
    maxLength: 3,
  }),
  ask: fc.array(COMMAND_RULE, { maxLength: 2 }),
  deny: fc.array(fc.oneof(FILE_RULE, FILE_RULE, COMMAND_RULE), { minLength: 1, maxLength: 3 }),
});

const USES = [
  ...["cat %", "head -3 %", "grep -n a %", "git diff %", "ls %", "git status && cat %"],
  ...["grep -rn '%' src", "rg '%' src", "find . -name '%'"],
  ...['git commit -m "ignore % in git"', 'curl -s "https://example.invalid/%/a"'],
  ...["grep -rn 'app%.io' src", "cat 'a%s.txt'"],
];
/** Commands that RTK gives the same rewrite as another, or that only look as if they read. */
const OTHERS = [
  ...["python -m pytest", "pip3 install a", "tail -2 a", "npx eslint .", "pnpm exec tsc", "git status", "ls"],
  ...["tree -o .claude/settings.json", "git log -1 --output=.bashrc", "cd src && git status"],
];

export const commandsFor = ({ ask, deny }) => [
  ...new Set([
    ...[...ask, ...deny].flatMap(({ text, words, name }) => [
      ...(text.startsWith("Bash") ? [words, `${words} a`, `timeout 5 ${words} a`, `${words}x`] : []),
      ...USES.flatMap((use) => [words, name].map((filling) => use.replace("%", filling))),
    ]),
    ...OTHERS.flatMap((command) => [command, ...[...ask, ...deny].map(({ name }) => `${command} ${name}`)]),
  ]),
];

export const permissionsIn = ({ allow, ask, deny }) => ({
  allow,
  ask: ask.map(({ text }) => text),
  deny: deny.map(({ text }) => text),
});

/** A user with these rules, a script that RTK breaks, and RTK 1.1.0. */
export const userWith = (rules) =>
  machine(
    { ...rulesFile(permissionsIn(rules)), "app/package.json": json({ scripts: { lint: "biome check" } }) },
    { rtk: "1.1.0" },
  );

/** Applies every remedy, the optional ones too. */
export async function applyAll(user) {
  const { remedies } = await user.report("doctor");
  return user.run("doctor", "--write", ...remedies.flatMap(({ id }) => ["--only", id]));
}

/** What becomes of each command with RTK, and without it, under the user's files as they are now. */
export async function outcomes({ root }, commands, options = {}) {
  const config = join(root, HOME_CONFIG);
  const permissions = [join(root, "app/.claude/settings.json")];
  const rtkConfig = existsSync(config) ? config : undefined;
  const rtk = await openRtk({ rtk: "1.1.0", permissions, rtkConfig, ...options });
  const results = await examine(rtk, listOf(commands), { kinds: [], also: ["rulings"] }).finally(rtk.close);
  return results.map(({ command, permission }) => ({ command, ...permission }));
}
