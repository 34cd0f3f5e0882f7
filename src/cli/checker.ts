import type { Settings } from "../config/settings.js";
import { type Explanation, explainCommand } from "../explain/explain.js";
import { checkHeading, checkText, sideBySide } from "../report/check.js";
import { rtkJson, styleFor } from "../report/style.js";
import { measureFor } from "../report/width.js";
import type { Rtk } from "../rtk/open.js";
import { handbookVoice } from "./rule.js";

export interface Answered {
  rtk: Rtk;
  explanation: Explanation;
}

/** Explains one command on each of the binaries. */
export type Explain = (rtks: Rtk[], command: string) => Promise<Answered[]>;

export async function explainer(settings: Settings, exact: boolean | undefined): Promise<Explain> {
  const options = { rule: (await handbookVoice(settings)).rule, known: settings.known, exact };
  return (rtks, command) =>
    Promise.all(rtks.map(async (rtk) => ({ rtk, explanation: await explainCommand(rtk, command, options) })));
}

/** The first binary's document. With several, `releases` holds each one's. */
export function documentOf(answers: Answered[]): object {
  const documents = answers.map(({ rtk, explanation: { result, ...explanation } }) => ({
    schema: 1,
    rtk: rtkJson(rtk),
    results: [result],
    explanation,
  }));
  return { ...documents[0], ...(documents.length > 1 && { releases: documents }) };
}

export async function render(answers: Answered[], heading: boolean): Promise<string[]> {
  const style = styleFor(process.stdout);
  const measure = await measureFor(
    answers.map(({ rtk, explanation }) => explanation.result.command + rtk.origin + rtk.config?.text).join(),
  );
  const [only] = answers;
  if (!only || answers.length > 1) return sideBySide(answers, style, measure);
  return [
    ...(heading ? [...checkHeading(only.rtk, style, measure), ""] : []),
    ...checkText(only.explanation, style, measure),
  ];
}
