import { join } from "node:path";
import { expect, test } from "vitest";
import { justfiles } from "../../../../src/subjects/project/sources/justfile.js";
import { makefiles } from "../../../../src/subjects/project/sources/makefile.js";
import { folder } from "../../../support/index.js";

const commandsIn = (source, text) =>
  source
    .read(join(folder({ file: text }), "file"), {})
    .flatMap(({ commands }) => commands.map(({ command, source: { line } }) => `${line} ${command}`));

const MAKEFILE = String.raw`A := 1
SOURCES = a \
b: c
define HELP
usage: make all
define INNER
endef
more: words
endef
ifeq ($(A),a:b)
all test: x
	echo a: b \
c: d
endif
%.o: %.c
one \
two: x
define-env:
last:
`;

const JUSTFILE = `set shell := ["bash", "-c"]
name := "a"
alias t := test
text := """
inside: no
"""

# lint: a comment
[group("a")]
test filter="a:b": build
    echo a: b
@build:
    cc a
_helper:
`;

test.each(["\n", "\r\n", "\r"])("with %j for line ends, only real targets and recipes are commands", (end) => {
  expect(commandsIn(makefiles, MAKEFILE.replaceAll("\n", end))).toEqual([
    "11 make all",
    "11 make test",
    "16 make one",
    "16 make two",
    "18 make define-env",
    "19 make last",
  ]);
  expect(commandsIn(justfiles, `\ufeff${JUSTFILE.replaceAll("\n", end)}`)).toEqual(["10 just test", "12 just build"]);
});
