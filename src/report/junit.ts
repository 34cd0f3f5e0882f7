import { needsAction, type Result } from "../compare/result.js";
import { exampleRows } from "./findings.js";
import { brief, xmlText } from "./inert.js";
import { describeRtk } from "./style.js";
import type { TestReport } from "./test.js";

const attributes = (values: Record<string, string | number | undefined>): string =>
  Object.entries(values)
    .map(([name, value]) => (value === undefined ? "" : ` ${name}="${xmlText(String(value))}"`))
    .join("");

const fails = ({ findings }: Result): boolean => findings.some(needsAction);

function testCase(result: Result, topic: string, flags: string): string {
  const { command, source, findings } = result;
  const open = `    <testcase${attributes({ classname: topic, name: brief(command), file: source?.file, line: source?.line })}`;
  if (findings.length === 0) return `${open}/>`;
  const details = findings
    .flatMap((finding) => [
      `${finding.known ? "known" : finding.severity}: ${finding.kind} [${finding.cause}]: ${finding.message}`,
      ...exampleRows({ result, finding }, flags).map(([name, value]) => `  ${name}: ${value}`),
    ])
    .map(xmlText)
    .join("\n");
  const error = findings.find(needsAction);
  const body = error
    ? `<failure${attributes({ type: error.kind, message: error.message })}>${details}</failure>`
    : `<system-out>${details}</system-out>`;
  return `${open}>${body}</testcase>`;
}

/** A suite for each topic, and a test for each command. */
export function* testJunit({ rtk, topics, total, flags }: TestReport): Generator<string> {
  const failures = [...topics.values()].flat().filter(fails).length;
  yield '<?xml version="1.0" encoding="UTF-8"?>';
  yield `<testsuites${attributes({ name: describeRtk(rtk), tests: total.commands, failures })}>`;
  for (const [topic, results] of topics) {
    yield `  <testsuite${attributes({ name: topic, tests: results.length, failures: results.filter(fails).length, errors: 0 })}>`;
    for (const result of results) yield testCase(result, topic, flags);
    yield "  </testsuite>";
  }
  yield "</testsuites>";
}
