// A first `doctor`, which is a new user's first impression: an empty cache, and many rules that all need a remedy.

import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { askOnce, isolated, median, time } from "./timing.js";

const LONE_CALLS = 40;

const GUARDED =
  `git push, git commit, git checkout, git stash, git pull, git fetch, git add, git branch -D, git worktree add,
  gh pr create, gh pr merge, gh issue close, gh release create, gh repo delete, gh api, docker run, docker exec, docker build,
  docker compose up, kubectl apply, kubectl logs, cargo install, cargo build, pip install, pnpm install, npm exec, curl, wget,
  aws s3 rm, aws iam, psql, helm install, terraform plan, brew install, make deploy, make clean, go build, dotnet build,
  rsync, bundle install`.split(/,\s+/);
const SECRETS = [
  ".env",
  ".env.*",
  "secrets/**",
  "*.pem",
  "*.key",
  "id_rsa",
  ".npmrc",
  "creds.json",
  ".aws/**",
  "vault.yml",
];

/** A project with 30 scripts, `rtk *` allowed, and for each of `copies` 40 ask and deny rules and 10 `Read` rules. */
export function makeProject(scratch, copies = 1) {
  const project = mkdtempSync(join(scratch, "project-"));
  for (const name of [".git", ".claude"]) mkdirSync(join(project, name));
  const bodies = { lint: "biome check", test: "vitest run", build: "tsc", typecheck: "tsc --noEmit", dev: "vite" };
  const scripts = Object.keys(bodies).flatMap((name) =>
    ["", ":web", ":api", ":cli", ":ci", ":all"].map((end) => [name + end, bodies[name]]),
  );
  const each = (items, rule) =>
    Array.from({ length: copies }, (_, copy) => items.map((item) => rule(item, copy))).flat();
  const onCommands = each(GUARDED, (words, copy) => `Bash(${words}${copies > 1 ? ` n${copy}` : ""} *)`);
  const permissions = {
    allow: ["Bash(rtk *)"],
    ask: onCommands.filter((_, index) => index % 2 === 1),
    deny: [
      ...onCommands.filter((_, index) => index % 2 === 0),
      ...each(SECRETS, (path, copy) => `Read(./${copy > 0 ? `app${copy}/` : ""}${path})`),
    ],
  };
  const manifest = { packageManager: "pnpm@9.0.0", scripts: Object.fromEntries(scripts) };
  writeFileSync(join(project, "package.json"), JSON.stringify(manifest));
  writeFileSync(join(project, ".claude/settings.json"), JSON.stringify({ permissions }));
  return project;
}

export async function doctor(context, copies = 1) {
  const { bin, rtk, scratch } = context;
  const cold = async (times) => {
    const env = { ...isolated(scratch).env, XDG_CACHE_HOME: mkdtempSync(join(scratch, "cache-")) };
    return (await time(process.execPath, [bin, "doctor", "--rtk", rtk], { env, cwd: makeProject(scratch, times) })).ms;
  };
  const calls = [];
  for (let n = 0; n < LONE_CALLS; n++) calls.push((await askOnce(context, "git status")).ms);
  const small = await cold(1);
  return [
    ["Cold `doctor` on 50 rules and 30 scripts, in lone calls", small / median(calls)],
    ...(copies > 1 ? [[`The same with ${copies} times the rules, times as long`, (await cold(copies)) / small]] : []),
  ];
}
