import { test } from "vitest";
import { sharedRows } from "../support/index.js";
import { expectJudged } from "./sentences.support.js";

test("the teams' usual wordings are judged as they are labelled", () =>
  expectJudged(sharedRows("instructions/sentences.jsonl").map((row) => [row.text, row.true])));
