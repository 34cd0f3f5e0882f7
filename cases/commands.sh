# Simple commands: which programs have a rule, and what they become.

### git status is rewritten
git status
#> rewritten
rtk git status

### git log keeps its options
git log --oneline -n 10
#> rewritten
rtk git log --oneline -n 10

### git with a global option
git -C api status
#> rewritten
rtk git -C api status

### a git subcommand with no rule
git bisect start
#> unchanged

### ls is rewritten
ls -la src
#> rewritten
rtk ls -la src

### cat becomes rtk read
cat README.md
#> rewritten
rtk read README.md

### cat with an option that rtk read lacks
cat -A notes.txt
#> unchanged

### head with a count becomes rtk read
head -n 20 notes.txt
#> rewritten
rtk read notes.txt --head-lines 20

### head in its short spelling
head -20 notes.txt
#> rewritten
rtk read notes.txt --head-lines 20

### head by bytes is left alone
head -c 20 notes.txt
#> unchanged

### tail with a count becomes rtk read
tail -n 20 server.log
#> rewritten
rtk read server.log --tail-lines 20

### tail that follows is left alone
tail -f server.log
#> unchanged

### grep is rewritten
grep -rn TODO src
#> rewritten
rtk grep -rn TODO src

### rg is rewritten
rg --hidden TODO
#> rewritten
rtk rg --hidden TODO

### find is rewritten
find src -name '*.ts'
#> rewritten
rtk find src -name '*.ts'

### gh is rewritten
gh pr view 1
#> rewritten
rtk gh pr view 1

### gh with JSON output is left alone
gh pr view 1 --json title
#> unchanged

### cargo test is rewritten
cargo test --workspace
#> rewritten
rtk cargo test --workspace

### go test is rewritten
go test ./...
#> rewritten
rtk go test ./...

### pytest through the interpreter
python3 -m pytest tests
#> rewritten
rtk pytest tests

### docker ps is rewritten
docker ps -a
#> rewritten
rtk docker ps -a

### echo has no rule
echo hello
#> unchanged

### sed has no rule
sed -n 1,5p notes.txt
#> unchanged

### an unknown program has no rule
frobnicate --all
#> unchanged

### a program that only starts like one with a rule
lsof -i
#> unchanged

### a command that already starts with rtk
rtk git status
#> unchanged

### a prefixed segment beside a bare one
rtk git fetch && git status
#> rewritten
rtk git fetch && rtk git status
