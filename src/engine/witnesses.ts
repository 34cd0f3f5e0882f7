import { generatedInput, type Input } from "../corpus/input.js";
import { knownCommands } from "../corpus/vocabulary.js";
import { NO_SET_UP } from "../rtk/environment.js";
import { type Rtk, withVariant } from "../rtk/open.js";
import { rulesOf } from "../rtk/permissions.js";
import { textOf } from "../rtk/reply.js";
import { loadClassifier } from "../shell/classify.js";
import { WRAPPER_EXAMPLES } from "../shell/wrappers.js";
import { examine } from "./examine.js";

/** Of the commands that RTK is known to rewrite, so many stand for a wide rule such as `git *`. */
const KNOWN_PER_RULE = 3;

const placings = (command: string, control: string): string[] => [
  ...[...WRAPPER_EXAMPLES, "A=1", `${control} &&`, "true;"].map((prefix) => `${prefix} ${command}`),
  `true\n${command}`,
  `/usr/bin/${command}`,
  `${command} | tail -n 3`,
  `${command} 2>&1`,
  command.replace(" ", "  "),
];

/** Other ways to write the command that RTK turns into the same rewrite, as `yadm push` for `git push`. */
function aliasesOf(command: string, rewrites: Map<string, string | null>): string[] {
  const [, subcommand, ...rest] = rewrites.get(command)?.split(" ") ?? [];
  return [...rewrites].flatMap(([typed, rewrite]) => {
    const [, other, ...args] = rewrite?.split(" ") ?? [];
    const ending = ["", ...args].join(" ");
    return other === subcommand && typed.endsWith(ending)
      ? [typed.slice(0, typed.length - ending.length), ...rest].join(" ")
      : [];
  });
}

/** Commands made from each deny and ask rule, which show whether a rewrite gets past it. Each points to its rule. */
export async function witnessesOf(rtk: Rtk): Promise<Input[]> {
  const { permissions, agent, filters } = rtk.environment;
  const host = permissions?.host;
  if (!host) return [];
  const classify = await loadClassifier();
  const known = knownCommands();
  const guards = rulesOf(permissions, agent)
    .filter(({ list }) => list !== "allow")
    .map((rule) => {
      const judge = host.judge([rule], classify);
      const own = host.examples(rule).filter((command) => command && judge(classify(command), null).rule);
      return { rule, judge, own, listed: [] as string[] };
    });
  for (const call of known.map((command) => classify(command)))
    for (const { judge, listed } of guards) if (judge(call, null).rule) listed.push(call.text);
  const asked = [...known, ...guards.flatMap(({ own }) => own)].map(generatedInput);
  // An exclusion may stop the plain command and miss another spelling, so none is in force here.
  const answers = await withVariant(rtk, { ...NO_SET_UP, filters }, (free) =>
    examine(free, asked, { kinds: [], shown: null }),
  );
  const rewrites = new Map(answers.map(({ command, actual }) => [command, textOf(actual)]));
  return guards.flatMap(({ rule, own, listed }) => {
    const plain = [...own, ...listed.filter((command) => rewrites.get(command)).slice(0, KNOWN_PER_RULE)];
    const rewritten = plain.filter((command) => rewrites.get(command));
    const commands = [
      ...plain,
      ...rewritten
        .slice(0, 1)
        .flatMap((command) => [...placings(command, rtk.control), ...aliasesOf(command, rewrites)]),
      // RTK may see the rule in a plain command, and miss it behind a wrapper.
      ...rewritten.slice(1).map((command) => `timeout 5 ${command}`),
    ];
    return commands.map(
      (command): Input => ({ command, source: rule.source, topic: "your rules", origin: "generated" }),
    );
  });
}
