# Assignments and programs that run another.

### an assignment in front
CI=1 cargo test
#> rewritten
CI=1 rtk cargo test

### two assignments, one quoted
A=1 B="two words" git status
#> rewritten
A=1 B="two words" rtk git status

### env with an assignment
env CI=1 cargo test
#> rewritten
env CI=1 rtk cargo test

### env with an option hides the command
env -u PAGER git log
#> unchanged

### the opt-out variable
RTK_DISABLED=1 git status
#> unchanged

### the opt-out holds for its segment alone
RTK_DISABLED=1 git fetch && git status
#> rewritten
RTK_DISABLED=1 git fetch && rtk git status

### timeout
timeout 60 cargo test
#> rewritten
timeout 60 rtk cargo test

### timeout with an option
timeout -k 5 60 cargo test
#> rewritten
timeout -k 5 60 rtk cargo test

### time
time cargo build
#> rewritten
time rtk cargo build

### nice
nice -n 10 cargo build
#> rewritten
nice -n 10 rtk cargo build

### nohup
nohup cargo build
#> rewritten
nohup rtk cargo build

### command
command ls
#> rewritten
command rtk ls

### exec
exec git status
#> rewritten
exec rtk git status

### sudo hides the command
sudo ls /root
#> unchanged

### xargs hides the command
xargs ls
#> unchanged

### watch hides the command
watch git status
#> unchanged

### a backslash hides the command
\ls -la
#> unchanged

### quotes hide the command
"git" status
#> unchanged

### uv run
uv run pytest
#> rewritten
uv run rtk pytest

### a wrapped producer
timeout 5 git log | head
#> rewritten
timeout 5 rtk git log | head

### a script in bash -c
bash -c 'git status'

### a chain in sh -c
sh -c "git fetch && git status"

### a login shell
bash -lc 'git status'
#> unchanged
