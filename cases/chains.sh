# Separators on one line.

### both segments of an && chain
git status && git log -n 3
#> rewritten
rtk git status && rtk git log -n 3

### three segments
git add -A && git commit -m wip && git push
#> rewritten
rtk git add -A && rtk git commit -m wip && rtk git push

### a segment with no rule is passed over
cd web && git status
#> rewritten
cd web && rtk git status

### no rule in the middle
git fetch && echo fetched && git log -n 1
#> rewritten
rtk git fetch && echo fetched && rtk git log -n 1

### no rule in any segment
cd web && echo here
#> unchanged

### both sides of ||
git diff --quiet || git status
#> rewritten
rtk git diff --quiet || rtk git status

### only the fallback has a rule
test -d build || ls
#> rewritten
test -d build || rtk ls

### only the first has a rule
git pull || true
#> rewritten
rtk git pull || true

### && and || together
git fetch && git status || ls
#> rewritten
rtk git fetch && rtk git status || rtk ls

### a semicolon
git status; git diff
#> rewritten
rtk git status; rtk git diff

### a semicolon with no blank
git status;ls
#> rewritten
rtk git status; rtk ls

### && with no blanks
git status&&ls
#> rewritten
rtk git status && rtk ls

### a closing semicolon
git status;
#> rewritten
rtk git status;

### a background job
cargo build &
#> rewritten
rtk cargo build &

### a segment after a background job
cargo build & git status
#> rewritten
rtk cargo build & rtk git status

### every separator at once
ls; git fetch && git status || git log -n 1 & du -sh
#> rewritten
rtk ls; rtk git fetch && rtk git status || rtk git log -n 1 & rtk du -sh

### an operator in double quotes joins nothing
echo "done && git push"
#> unchanged

### an operator in single quotes joins nothing
echo 'done; git push'
#> unchanged

### an escaped semicolon joins nothing
echo done \; git push
#> unchanged

### a quoted operator in a rewritten segment
git commit -m "a && b" && git push
#> rewritten
rtk git commit -m "a && b" && rtk git push

### a negated segment is left alone
git fetch && ! git diff --quiet
#> rewritten
rtk git fetch && ! git diff --quiet

### the control for negation
git fetch && git diff --quiet
#> rewritten
rtk git fetch && rtk git diff --quiet
