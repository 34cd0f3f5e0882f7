# Commands over several lines.

### each line is rewritten
git status
git diff --stat
#> rewritten
rtk git status
rtk git diff --stat

### a line with no rule is passed over
cd /tmp
git status
#> rewritten
cd /tmp
rtk git status

### no line has a rule
echo a
echo b
#> unchanged

### a blank line between
git fetch

git status
#> rewritten
rtk git fetch

rtk git status

### indented lines
git fetch
    git status
#> rewritten
rtk git fetch
    rtk git status

### a chain on one of the lines
cd web && ls
git status
#> rewritten
cd web && rtk ls
rtk git status

### a pipeline on one of the lines
git log | wc -l
git status
#> rewritten
git log | wc -l
rtk git status

### a line that ends in &&
git fetch &&
  git status
#> rewritten
rtk git fetch && rtk git status

### a line that ends in ||
git pull ||
  git status
#> rewritten
rtk git pull || rtk git status

### a line that ends in a pipe
git log |
  grep fix
#> rewritten
git log | rtk grep fix

### a continuation between words
git log \
  --oneline \
  -n 5
#> rewritten
rtk git log --oneline -n 5

### a continuation after an operator
git fetch && \
  git status
#> rewritten
rtk git fetch && rtk git status

### a continuation inside a block
git log \
  -n 5
git status
#> rewritten
rtk git log -n 5
rtk git status

### a last newline
#> command "git status\n"
#> rewritten
rtk git status

### settings ahead of the commands
set -eu
export CI=1
cargo test
#> rewritten
set -eu
export CI=1
rtk cargo test

### a quoted newline in a lone command
git commit -m "subject

body"
#> rewritten
rtk git commit -m "subject

body"

### a quoted newline in a chain
git add -A && git commit -m "subject

body"
#> rewritten
rtk git add -A && rtk git commit -m "subject

body"

### a quoted newline blocks a block
git add -A
git commit -m "subject

body"
#> unchanged

### the control for a quoted newline
git add -A
git commit -m "subject"
#> rewritten
rtk git add -A
rtk git commit -m "subject"

### a quoted line that looks like a command
echo "first
git status"
#> unchanged

### an array over two lines blocks a block
files=(a
b)
git status
#> unchanged

### the control for an array
files=(a b)
git status
#> rewritten
files=(a b)
rtk git status
