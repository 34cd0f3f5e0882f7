import { type Decision, isLooser, type Rule } from "../../agents/rules/host.js";
import { SetupError } from "../../base/errors.js";
import { groupBy, shortestFirst } from "../../base/lists.js";
import { formsOf } from "../../corpus/vocabulary.js";
import type { Environment } from "../../rtk/environment.js";
import { usersConfigFile } from "../../rtk/here.js";
import { withVariant } from "../../rtk/open.js";
import { type Reply, textOf } from "../../rtk/reply.js";
import type { Classify } from "../../shell/classify.js";
import { programName, unquote } from "../../shell/word.js";
import { peelWrapper } from "../../shell/wrappers.js";
import type { CheckContext, Observed, Remedy } from "../check.js";
import { rulingsUnder } from "./rulings.js";

type Gap = Observed<"rulings">;

/** A remedy, and the set-up that it makes. Neither kind can loosen a rule. */
interface Candidate {
  remedy: Remedy;
  changes: Partial<Environment>;
}

/** So many remedies are put to the binary for one chunk of commands, those of the shortest first. */
const MOST_TRIED = 40;

/** The words of each command that RTK changed: as typed, past any wrappers, and from `rtk` on. */
function changedCommands({ parsed, actual }: Gap, classify: Classify): { typed: string[]; rewritten: string[] }[] {
  const bare = (words: string): string => {
    const rest = peelWrapper(words)?.rest;
    return rest ? bare(rest) : words;
  };
  return classify(textOf(actual) ?? "").commands.flatMap(({ words }, index) => {
    const [before = [], after = []] = [parsed.commands[index]?.words, words].map((some) =>
      some?.map(({ text }) => unquote(text)),
    );
    const at = after.indexOf("rtk");
    return at < 0 || before.includes("rtk")
      ? []
      : [{ typed: bare(before.join(" ")).split(" "), rewritten: after.slice(at) }];
  });
}

function twinOf(rule: Rule, text: string, { permissions }: Environment): Candidate {
  const { file } = rule.source;
  const files = permissions?.files.map((one) =>
    one.path === file ? { ...one, rules: [...one.rules, { ...rule, text }] } : one,
  );
  return {
    remedy: { kind: "rule", file, text, list: rule.list },
    changes: { permissions: permissions && { ...permissions, files: files ?? [] } },
  };
}

/** The narrowest exclusion first: the program with its subcommand. */
async function exclusionsOf([name = "", next = ""]: string[], { config }: Environment): Promise<Candidate[]> {
  const { parseRtkConfig, withExclusions } = await import("../../rtk/rtk-config.js");
  const base = config ?? parseRtkConfig("", usersConfigFile("config.toml"));
  const program = programName(name);
  const hasSubcommand =
    /^[a-z][a-z-]+$/.test(next) && formsOf(program).some((form) => form.startsWith(`${program} ${next}`));
  return [...(hasSubcommand ? [`${program} ${next}`] : []), program].map((text) => ({
    remedy: { kind: "exclude", file: base.path, text, list: "exclude_commands" },
    changes: { config: withExclusions(base, [...base.exclusions.map(({ pattern }) => pattern), text]) },
  }));
}

/** A remedy for each gap that has one. Gaps that share a remedy have it confirmed on each rule's shortest. */
export async function findRemedies(gaps: Gap[], { rtk, classify }: CheckContext): Promise<Map<Gap, Remedy>> {
  const { environment } = rtk;
  const closes = ({ changes }: Candidate, { parsed, rulings }: Gap, reply: Reply): boolean => {
    const now = rulingsUnder({ ...environment, ...changes }, classify)?.(parsed, reply).rewritten.permission;
    return now !== undefined && now !== "unsure" && !isLooser(now, rulings?.typed.permission as Decision);
  };
  const candidatesFor = async (gap: Gap): Promise<Candidate[]> => {
    const rule = gap.rulings?.typed.rule;
    const changed = changedCommands(gap, classify);
    const texts = changed.flatMap(
      ({ rewritten }) => (rule && environment.permissions?.host?.twins(rule, rewritten)) ?? [],
    );
    const twin = [...new Set(texts)]
      .map((text) => twinOf(rule as Rule, text, environment))
      .find((one) => closes(one, gap, gap.actual));
    const exclusions = async () =>
      (await Promise.all(changed.map(({ typed }) => exclusionsOf(typed, environment)))).flat();
    if (!twin) return exclusions();
    // A rule on commands guards a file less well than the host does, so it comes second.
    return rule?.text.startsWith("Read") ? [...(await exclusions()), twin] : [twin];
  };
  const closedBy = (candidate: Candidate, tried: Gap[]): Promise<Gap[]> =>
    withVariant(rtk, candidate.changes, async ({ hook }) => {
      const replies = await Promise.all(tried.map(({ parsed }) => hook(parsed.text)));
      return tried.filter((gap, index) => closes(candidate, gap, replies[index] as Reply));
    }).catch((error) => {
      // A rule so wide that RTK rewrites none of the controls cannot be confirmed.
      if (error instanceof SetupError) return [];
      throw error;
    });

  const sorted = gaps.toSorted((a, b) => shortestFirst(a.parsed.text, b.parsed.text));
  const options = await Promise.all(sorted.map(async (gap) => ({ gap, candidates: await candidatesFor(gap) })));
  const groups = groupBy(options, ({ candidates }) => JSON.stringify(candidates.map(({ remedy }) => remedy)));
  const found = new Map<Gap, Remedy>();
  const tryOn = async (members: typeof options): Promise<void> => {
    const all = members.map(({ gap }) => gap);
    let open = [...groupBy(all, ({ rulings }) => rulings?.typed.rule).values()].map(([shortest]) => shortest as Gap);
    for (const candidate of members[0]?.candidates ?? []) {
      const closed = open.length > 0 ? await closedBy(candidate, open) : [];
      // The host's model has shown of each gap that the twin closes it. Of an exclusion only RTK can tell.
      const isTwin = candidate.remedy.kind === "rule" && closed.length > 0;
      for (const gap of isTwin ? all : closed) if (!found.has(gap)) found.set(gap, candidate.remedy);
      open = open.filter((gap) => !closed.includes(gap));
    }
  };
  await Promise.all([...groups.values()].slice(0, MOST_TRIED).map(tryOn));
  return found;
}
