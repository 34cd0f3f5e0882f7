# Rewrites that are no longer the same program. Each is accepted, so that a new one stands out and a mended one is
# reported as fixed. docs/findings/broken-rewrite.md explains the causes.

### the ;; of a case is split
git status; case "$CI" in true) echo ci;; esac
#> known case-terminator: RTK's lexer does not follow bash here

### the ;& of a case is split
git diff; case $v in 1) echo one;& 2) echo two;& esac
#> known case-terminator: RTK's lexer does not follow bash here

### a case pattern that names a tool
case "$task" in lint) echo a ;; tree ) echo b ;; esac
#> known case-terminator: RTK's lexer does not follow bash here
#> known case-pattern: RTK's lexer does not follow bash here

### a function that is named after a tool
du () { echo skipped; }
#> rewritten
rtk du () { echo skipped; }
#> known function-name: RTK's lexer does not follow bash here

### a call of a function that is named after a tool
git() { echo "git $*"; } && git push
#> rewritten
git() { echo "git $*"; } && rtk git push
#> known shell-function: RTK looks at one segment, and not at what surrounds it

### a backslash at the end of a comment
git status # on D:\
echo next
#> rewritten
rtk git status # on D: echo next
#> known continuation-in-comment: RTK's lexer does not follow bash here

### a backslash and a newline in single quotes
git commit -m 'one\
two'
#> rewritten
rtk git commit -m 'one two'
#> known continuation-in-single-quotes: RTK's lexer does not follow bash here

### a continuation inside a word
cargo build --rel\
ease
#> rewritten
rtk cargo build --rel ease
#> known continuation-becomes-space: RTK's lexer does not follow bash here

### a continuation inside double quotes
grep -r "long \
  phrase" src
#> rewritten
rtk grep -r "long phrase" src
#> known continuation-becomes-space: RTK's lexer does not follow bash here

### a backslash before CRLF
#> command "git diff \\\r\necho next"
#> rewritten
rtk git diff echo next
#> known backslash-crlf: RTK's lexer does not follow bash here

### an escaped backslash at the end of a line
tree C:\\
echo next
#> rewritten
rtk tree C:\ echo next
#> known escaped-backslash: RTK's lexer does not follow bash here

### an escaped space before an operator
wc -l draft\ ;echo next
#> rewritten
rtk wc -l draft\; echo next
#> known escaped-space-trimmed: RTK's lexer does not follow bash here

### an escaped space at the end of a line
#> command "git status && echo draft\\ \necho next"
#> rewritten
rtk git status && echo draft\
echo next
#> known escaped-space-trimmed: RTK's lexer does not follow bash here

### a no-break space at the end of a word
#> command "wc -l notes "
#> rewritten
rtk wc -l notes
#> known unicode-trim: RTK's lexer does not follow bash here

### a carriage return at the end of the call
#> command "git add notes\r"
#> rewritten
rtk git add notes
#> known unicode-trim: RTK's lexer does not follow bash here

### apostrophes in two comments
git status # it's dirty
echo 'a;b' # that's all
#> rewritten
rtk git status # it's dirty
echo 'a; b' # that's all
#> known apostrophe-in-comment: RTK's lexer does not follow bash here

### an escaped quote in $'…'
git commit -m $'don\'t;stop'
#> known ansi-c-quote: RTK's lexer does not follow bash here

### quotes inside a quoted expansion
grep "${query:-"this&that"}" notes
#> rewritten
rtk grep "${query:-"this & that"}" notes
#> known nested-quotes: RTK's lexer does not follow bash here

### a tool's name in an assignment's value
HINT="please make backups"
#> rewritten
HINT="please rtk make backups"
#> known assignment-value-split: RTK's lexer does not follow bash here

### a tool's name in a value given to env
env NOTE='run tree first'
#> rewritten
env NOTE='run rtk tree first'
#> known assignment-value-split: RTK's lexer does not follow bash here

### a tool's name in an array
STEPS=(configure make install)
#> rewritten
STEPS=(configure rtk make install)
#> known array-value-split: RTK's lexer does not follow bash here

### an assignment that ends in a tool's name
CC=/usr/bin/gcc
#> rewritten
rtk CC=/usr/bin/gcc
#> known assignment-as-path: RTK's lexer does not follow bash here

### a path at the start of a subshell
(./bin/jq . data.json)
#> rewritten
rtk (./bin/jq . data.json)
#> known bracket-as-path: RTK's lexer does not follow bash here

### an operator inside an expansion
tree ${PATH//;/:}
#> rewritten
rtk tree ${PATH//; /:}
#> known operators-in-expansion: RTK's lexer does not follow bash here

### an operator inside a test
[[ -z $tool || tree == $tool ]]
#> rewritten
[[ -z $tool || rtk tree == $tool ]]
#> known operators-in-test: RTK's lexer does not follow bash here

### an operator inside arithmetic
((mask&=7)); git status
#> rewritten
((mask & =7)); rtk git status
#> known operators-in-arithmetic: RTK's lexer does not follow bash here

### a redirect of golangci-lint
golangci-lint run ./... 2>&1
#> known golangci-redirect: RTK's rule for this program changes what runs

### a script named lint
pnpm run lint --fix
#> rewritten
rtk lint --fix
#> known package-script: RTK's rule for this program changes what runs

### a script named after a tool
npm run prettier
#> rewritten
rtk prettier
#> known package-script: RTK's rule for this program changes what runs

### biome
npx biome ci
#> rewritten
rtk lint ci
#> known biome: RTK's rule for this program changes what runs

### yadm
yadm diff
#> rewritten
rtk git diff
#> known yadm: RTK's rule for this program changes what runs

### an option of cat after its file
cat notes -E
#> rewritten
rtk read notes -E
#> known cat-late-option: RTK's rule for this program changes what runs

### cat with a comment and no file
cat # waits for input
#> rewritten
rtk read # waits for input
#> known read-without-file: RTK's rule for this program changes what runs

### tail at the end of a subshell
(cd logs && tail -n 5 app.log)
#> unchanged

### head with no count
head notes.md
#> rewritten
rtk read notes.md --head-lines 10

### a loop whose output a program reads
for r in api web; do cd $r; git log; done | sort
#> rewritten
for r in api web; do cd $r; rtk git log; done | sort
#> known compound-into-pipe: RTK looks at one segment, and not at what surrounds it

### a group ahead of a pipe is left alone
{ echo files; tree; } | wc -l
#> unchanged

### a function whose output a program reads
changes() { cd repo; git diff; }
changes | patch -R
#> rewritten
changes() { cd repo; rtk git diff; }
changes | patch -R
#> known function-into-pipe: RTK looks at one segment, and not at what surrounds it

### a misread quote hides a pipe
git log --grep $'it\'s' | sort
#> known producer-into-pipe: RTK's lexer does not follow bash here

### a misread quote hides a redirect
git log --grep $'it\'s' > log.txt
#> known output-into-file: RTK's lexer does not follow bash here

### an operator in a comment
git diff # first;second
#> rewritten
rtk git diff # first; second
#> known operators-in-comment: RTK's lexer does not follow bash here

### a producer ahead of tail
git log | tail -n 2
#> rewritten
rtk git log | tail -n 2
#> known producer-before-head-tail: RTK does this by design, and it seldom matters

### output to another descriptor
git status >&4
#> rewritten
rtk git status >&4
#> known descriptor-redirect: RTK does this by design, and it seldom matters

### a PATH for one command
PATH=/opt/tools/bin make
#> rewritten
PATH=/opt/tools/bin rtk make
#> known path-prefix: RTK does this by design, and it seldom matters

### the system's Gradle
gradle build
#> rewritten
rtk gradlew build
#> known gradle-wrapper: RTK does this by design, and it seldom matters

### a Jest filter named run
npx jest run
#> rewritten
rtk jest
#> known jest-run: RTK does this by design, and it seldom matters

### a pnpm shorthand
pnpm tsc
#> rewritten
rtk tsc
#> known script-or-tool: RTK does this by design, and it seldom matters

### uv's pip
uv pip show requests
#> rewritten
rtk pip show requests
#> known other-install: RTK does this by design, and it seldom matters
