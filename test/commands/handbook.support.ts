import { cli } from "../support/index.js";

export const handbook = (cwd, words) => cli(["handbook", ...words.split(" ")], { cwd });
