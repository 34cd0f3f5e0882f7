const byProgram = (commands: string): Map<string, string> =>
  new Map(commands.split(/,\s+/).map((command) => [command.split(" ")[0] ?? "", command]));

/** Programs that read a pipe, each in ordinary use. None of this says what RTK does with them. */
const FILTERS = byProgram(
  `cat, head -n 5, tail -n 5, grep fix, rg fix, wc -l, sort, uniq, sed -n 1p, awk 1, cut -f 1, tr a b, tee out.txt,
  xargs echo, jq ., less, more, egrep fix, fgrep fix, ag fix, ack fix, yq ., tac, nl, rev, bat, column -t, fold, fmt,
  paste, pv, fzf, base64, xxd, od, perl -pe 1, shuf, strings, gzip, pbcopy`,
);

/** Programs that start a pipeline. */
const SOURCES = byProgram(
  `git diff, gh pr view 1, glab mr list, cargo build, go vet ./..., ls -la, tree, find . -name x, fd x, diff a b,
  docker ps, kubectl get pods, oc get pods, helm list, terraform plan, aws s3 ls, psql -l, curl example.invalid,
  wget example.invalid, npm run build, pnpm list, npx tsc, yarn test, bun test, deno test, tsc, eslint ., jest, vitest,
  prettier --check ., pytest, mypy ., ruff check ., pip list, uv sync, make, mvn test, dotnet build, rspec, rake test,
  du -sh, df -h, ps aux, echo a, printf a, cd /tmp, python x.py, python3 x.py, node x.js, cat a.txt, head -20 a.txt,
  tail -20 a.txt, grep fix a.txt, rg fix, wc -l a.txt, jq . a.json`,
);

/** The words that the RTK paragraph may use for a program outside a code span. */
export const PROGRAMS = [...new Set([...FILTERS.keys(), ...SOURCES.keys()])];

/** The filters on which every binary is measured. */
export const COMMON_FILTERS = [...FILTERS.keys()].slice(0, 16);

/** The program in a name such as `tail -f`, which the paragraph may give with arguments. */
export const programOf = (name: string): string => name.split(" ")[0] ?? name;

export const isFilter = (name: string): boolean => FILTERS.has(programOf(name));

export const asFilter = (name: string): string => FILTERS.get(name) ?? name;

export const asSource = (name: string): string => SOURCES.get(name) ?? asFilter(name);
