# Pipelines: the producer, the consumers and the final stage.

### git into head
git diff | head -n 5
#> rewritten
rtk git diff | head -n 5

### git into tail
git log | tail -n 5
#> rewritten
rtk git log | tail -n 5

### git into cat
git diff | cat
#> rewritten
rtk git diff | cat

### through several safe consumers
git log | cat | head -n 20 | tail -n 5
#> rewritten
rtk git log | cat | head -n 20 | tail -n 5

### with errors joined
cargo test 2>&1 | tail -n 30
#> rewritten
rtk cargo test 2>&1 | tail -n 30

### with no blanks
git diff|head
#> rewritten
rtk git diff |head

### ls as a producer
ls src | head
#> rewritten
rtk ls src | head

### grep as a producer
grep -rn TODO src | head
#> rewritten
rtk grep -rn TODO src | head

### find as a producer
find . -name '*.md' | head
#> rewritten
rtk find . -name '*.md' | head

### gh is no producer
gh pr view 1 | head -n 5
#> unchanged

### docker is no producer
docker ps | head
#> unchanged

### cat is no producer
cat notes.txt | head
#> unchanged

### a producer with no rule
sort names | head
#> unchanged

### wc is no safe consumer
git diff | wc -l
#> unchanged

### sed is no safe consumer
git log | sed -n 1,5p
#> unchanged

### sort is no safe consumer
ls | sort
#> unchanged

### xargs is no safe consumer
find . -name '*.o' | xargs rm
#> unchanged

### tee is no safe consumer
cargo test | tee test.log
#> unchanged

### tail that follows is no safe consumer
git log | tail -f
#> unchanged

### an unsafe stage before head
git log | sort | head
#> unchanged

### an unsafe stage after head
git log | head | sort
#> unchanged

### only the final grep
git log -n 20 | grep fix
#> rewritten
git log -n 20 | rtk grep fix

### only the final rg
git log | rg fix
#> rewritten
git log | rtk rg fix

### a final grep after a program with no rule
env | grep PATH
#> rewritten
env | rtk grep PATH

### a final grep after gh
gh pr list | grep draft
#> rewritten
gh pr list | rtk grep draft

### a final grep after head
git log | head -n 50 | grep fix
#> rewritten
git log | head -n 50 | rtk grep fix

### only the last of two greps
ps aux | grep node | grep -v grep
#> rewritten
ps aux | grep node | rtk grep -v grep

### a grep in the middle
git log | grep fix | head
#> unchanged

### a final grep with a pattern file
git log | grep -f patterns
#> unchanged

### a final wc is left alone
sort names | wc -l
#> unchanged

### a pipe of both streams
cargo build |& tail
#> unchanged

### the control for both streams
cargo build | tail
#> rewritten
rtk cargo build | tail

### a segment after an unsafe pipeline
git log | wc -l && git status
#> rewritten
git log | wc -l && rtk git status

### a pipeline after a segment
git fetch && git log | head
#> rewritten
rtk git fetch && rtk git log | head

### two pipelines
git diff | head; git log | grep fix
#> rewritten
rtk git diff | head; git log | rtk grep fix

### braces block a line with a pipe
git diff ${base} | head
#> unchanged

### the control for braces
git diff $base | head
#> rewritten
rtk git diff $base | head

### quoted braces do not
git diff "${base}" | head
#> rewritten
rtk git diff "${base}" | head

### xargs -I{} blocks its whole line
git fetch && ls | xargs -I{} echo {}
#> unchanged

### but not the other lines
git fetch
ls | xargs -I{} echo {}
#> rewritten
rtk git fetch
ls | xargs -I{} echo {}

### a subshell blocks a line with a pipe
(cd web && ls) && git log | head
#> unchanged

### the control for a subshell
cd web && ls && git log | head
#> rewritten
cd web && rtk ls && rtk git log | head

### a pipe in quotes
grep -E 'fix|feat' changes.txt
#> rewritten
rtk grep -E 'fix|feat' changes.txt
