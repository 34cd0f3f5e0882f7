# Redirects.

### output to a file
git status > /tmp/x.txt
#> unchanged

### the control for output
git status --short
#> rewritten
rtk git status --short

### appending to a file
git log >> history.txt
#> unchanged

### errors to a file
cargo build 2> errors.txt
#> unchanged

### both streams to a file
cargo build &> build.log
#> unchanged

### overwriting by force
git diff >| change.patch
#> unchanged

### a redirect ahead of later words
git log >history.txt -n 3
#> unchanged

### a redirect in another segment
git status && echo done > flag
#> unchanged

### the control for another segment
git status && echo done
#> rewritten
rtk git status && echo done

### a redirect on another line
echo start > flag
git status
#> unchanged

### the control for another line
echo start
git status
#> rewritten
echo start
rtk git status

### a redirect at the end of a pipeline
git log | head > top.txt
#> unchanged

### input from a file
wc -l < rows.txt
#> unchanged

### the control for input
wc -l rows.txt
#> rewritten
rtk wc -l rows.txt

### a file opened both ways
ls <> state
#> unchanged

### output to /dev/null
git fetch > /dev/null
#> rewritten
rtk git fetch > /dev/null

### errors to /dev/null
ls build 2>/dev/null
#> rewritten
rtk ls build 2>/dev/null

### both streams to /dev/null
git fetch &>/dev/null
#> rewritten
rtk git fetch &>/dev/null

### input from /dev/null
cargo test < /dev/null
#> rewritten
rtk cargo test < /dev/null

### a quoted /dev/null counts as a file
git fetch > '/dev/null'
#> unchanged

### /dev/stderr counts as a file
ls > /dev/stderr
#> unchanged

### errors joined to output
cargo build 2>&1
#> rewritten
rtk cargo build 2>&1

### silenced altogether
git fetch >/dev/null 2>&1 && git status
#> rewritten
rtk git fetch >/dev/null 2>&1 && rtk git status

### output to the error stream
ls >&2
#> rewritten
rtk ls >&2

### a closed descriptor
ls 2>&-
#> rewritten
rtk ls 2>&-

### an angle in quotes
grep '=>' index.ts
#> rewritten
rtk grep '=>' index.ts

### an escaped angle
grep \> index.html
#> rewritten
rtk grep \> index.html

### a comparison in a test counts as a redirect
[[ $a > $b ]] && git status
#> unchanged

### the control for a comparison
[[ $a == $b ]] && git status
#> rewritten
[[ $a == $b ]] && rtk git status
