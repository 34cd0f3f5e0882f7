import { parse, TomlError } from "smol-toml";
import { describeError, SetupError } from "./errors.js";

export function parseToml(text: string, name: string): Record<string, unknown> {
  try {
    return parse(text);
  } catch (error) {
    const line = error instanceof TomlError ? `:${error.line}` : "";
    throw new SetupError(
      `${name}${line}: not valid TOML: ${describeError(error).replace(/^Invalid TOML document: /, "")}`,
    );
  }
}
