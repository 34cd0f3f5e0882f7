# Loops, conditions, groups and functions.

### the first command of a loop
for d in api web; do ls $d; done
#> unchanged

### a later command of a loop
for d in api web; do echo $d; ls $d; done
#> rewritten
for d in api web; do echo $d; rtk ls $d; done

### a command after a loop
for d in api web; do echo $d; done; git status
#> rewritten
for d in api web; do echo $d; done; rtk git status

### a loop blocks a block
git status
for d in api web; do echo $d; done
#> unchanged

### the control for a loop in a block
git status
echo api web
#> rewritten
rtk git status
echo api web

### a loop over several lines
for d in api web; do
  ls $d
done
#> unchanged

### the condition of a while
while git fetch; do sleep 5; done
#> unchanged

### a later command of a while
while true; do sleep 5; git fetch; done
#> rewritten
while true; do sleep 5; rtk git fetch; done

### the condition of an if
if git diff --quiet; then echo clean; fi
#> unchanged

### the first command of a branch
if test -d .git; then git status; fi
#> unchanged

### a later command of a branch
if test -d .git; then echo yes; git status; fi
#> rewritten
if test -d .git; then echo yes; rtk git status; fi

### an if blocks a block
git fetch
if test -d .git; then echo yes; fi
#> unchanged

### the control for an if in a block
git fetch
test -d .git && echo yes
#> rewritten
rtk git fetch
test -d .git && echo yes

### the first command of a subshell
(git status)
#> unchanged

### a later command of a subshell
(cd web && git status)
#> rewritten
(cd web && rtk git status)

### a subshell in a block
git fetch
(cd web && git status)
#> rewritten
rtk git fetch
(cd web && rtk git status)

### the first command of a group
{ git status; }
#> unchanged

### a later command of a group
{ echo start; git status; }
#> rewritten
{ echo start; rtk git status; }

### a group blocks a block
{
  git status
}
#> unchanged

### the first command of a function
show() { git status; }
#> unchanged

### a later command of a function
show() { echo start; git status; }
#> rewritten
show() { echo start; rtk git status; }

### a function blocks a block
show() {
  echo start
}
git status
#> unchanged

### the first command of an arm
case $1 in all) git status;; esac
#> unchanged

### a case blocks a block
case $1 in
  all) echo all;;
esac
git status
#> unchanged

### a test ahead of a command
[ -d .git ] && git status
#> rewritten
[ -d .git ] && rtk git status

### arithmetic ahead of a command
((n++)); git status
#> rewritten
((n++)); rtk git status

### arithmetic blocks a block
((n++))
git status
#> unchanged
