// Turns real Claude Code's answers into the tables that src/hosts/rules/claude-habits.ts describes.

import { realOutcomes } from "../../test/hosts/rules/real-claude.js";
import * as questions from "./questions.js";

const ruleFor = (command) => `Bash(${command.split(" ")[0]} *)`;
const RULE_SETS = {
  none: {},
  // Each program has an allow rule here, so a prompt can only come from a guard.
  all: { allow: [...new Set(questions.PROGRAMS.map(ruleFor))], deny: ["Read(.env)"] },
  make: { allow: ["Bash(make *)"], deny: ["Bash(curl *)", "Read(.env)"] },
};

/** Gathers the questions that are waiting, and puts them to Claude Code together, since its start is slow. */
function batching(claude) {
  let [waiting, running] = [[], Promise.resolve()];
  const flush = async () => {
    await new Promise(setImmediate);
    const batch = waiting;
    waiting = [];
    for (const [name, permissions] of Object.entries(RULE_SETS)) {
      const some = batch.filter(({ rules }) => rules === name);
      const outcomes = await realOutcomes({ claude, permissions, commands: some.map(({ command }) => command) });
      for (const [index, { resolve }] of some.entries()) resolve(outcomes[index]);
    }
  };
  return (rules, command) =>
    new Promise((resolve, reject) => {
      if (waiting.push({ rules, command, resolve }) === 1) running = running.then(flush).catch(reject);
    });
}

/** An object of each key's answer, less those that are undefined. */
const tabulate = async (keys, answer) =>
  Object.fromEntries(
    (await Promise.all(keys.map(async (key) => [key, await answer(key)]))).filter(([, value]) => value !== undefined),
  );

/** `pick` chooses among each list of questions: a test asks only a few. */
export async function measure(claude, pick = (list) => list) {
  const ask = batching(claude);
  const outcome = async (rules, command) => (await ask(rules, command)).outcome;
  const allows = (rules, ...commands) =>
    Promise.all(commands.map(async (command) => (await outcome(rules, command)) === "allow"));

  async function optionKind(program, operand, option) {
    const withEnds = (...ends) => allows("none", ...ends.map((end) => `${program} ${option}${end} ${operand}`.trim()));
    const joint = option.startsWith("--") ? "=" : "";
    if ((await withEnds(""))[0]) return "flag";
    const [number, text, joined, format] = await withEnds(" 1", " a", `${joint}1`, `${joint}%h`);
    if (number) return `${text ? "text" : "number"}${joined ? "" : "-apart"}`;
    return format ? "format" : "refused";
  }

  async function readOnly(program) {
    const operand = questions.OPERANDS[program] ?? "a";
    const [bare, one] = await allows("none", program, `${program} ${operand}`);
    if (!bare && !one) return null;
    const start = one ? `${program} ${operand}` : program;
    const ends = [operand, "--made-up", "*.a", "'a{1,2}'"];
    const [two, anyOption, globs, anyText] = await allows("none", ...ends.map((end) => `${start} ${end}`));
    const options = await tabulate(pick((!anyOption && questions.OPTIONS[program]) || []), (option) =>
      optionKind(program, bare ? "" : operand, option),
    );
    return { bare, operands: one ? (two ? "many" : "one") : "none", anyOption, globs, anyText, options };
  }

  async function guard(program) {
    // `cd` takes a single operand, and grep's first is its pattern.
    const [one, two] = await allows("all", `${program} a`, `${program} a a`);
    if (!one && !two) return { asks: "always" };
    const start = two ? `${program} a` : program;
    // `export a /etc/a` prompts too, but not for the path.
    if (!/working director/.test((await ask("all", `${start} /etc/a`)).reason ?? "")) return undefined;
    const [[first, protectedFile, option], denied] = await Promise.all([
      allows("all", `${program} /etc/a a`, `${start} .bashrc`, `${program} -v a a`),
      Promise.all([`${start} .env`, `${program} .env a`].map((command) => outcome("all", command))),
    ]);
    return {
      asks: option || !two ? "outside" : "outside-or-option",
      firstPath: first ? 1 : 0,
      writes: !protectedFile,
      obeysReadRules: denied.includes("deny"),
    };
  }

  async function wrapper(words) {
    const [[allow], [readOnly], deny, read] = await Promise.all([
      allows("make", `${words} make a`),
      allows("none", `${words} pwd`),
      outcome("make", `${words} curl a`),
      outcome("make", `${words} cat .env`),
    ]);
    return { allow, readOnly, deny: deny === "deny", paths: read === "deny" };
  }

  const isAllowed = (rules, command) => async (key) => (await outcome(rules, command(key))) === "allow";
  const programs = pick(questions.PROGRAMS);
  const wrappers = pick(questions.WRAPPERS);
  const tables = {
    readOnly: tabulate(programs, readOnly),
    wholeCommands: tabulate(pick(questions.WHOLE_COMMANDS), isAllowed("none", String)),
    guards: tabulate(programs, guard),
    findOptions: tabulate(
      pick(questions.FIND_OPTIONS),
      isAllowed("all", (option) => `find . ${option} a`),
    ),
    writableNames: tabulate(
      pick(questions.NAMES),
      isAllowed("all", (name) => `touch sub/${name}`),
    ),
    variables: tabulate(
      pick(questions.VARIABLES),
      isAllowed("make", (name) => `${name}=${questions.VALUES[name] ?? 1} make`),
    ),
    wrappers: Promise.all(wrappers.map(async (words) => [words.split(" ")[0], await wrapper(words)])).then(
      Object.fromEntries,
    ),
    constructs: tabulate(
      pick(Object.keys(questions.CONSTRUCTS)),
      isAllowed("make", (kind) => questions.CONSTRUCTS[kind].replaceAll("%", "make")),
    ),
  };
  return tabulate(Object.keys(tables), (name) => tables[name]);
}
