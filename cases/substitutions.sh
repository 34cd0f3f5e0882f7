# Substitutions and expansions.

### a substitution in the command itself
git log $(cat range)
#> unchanged

### the control for a substitution
git log range
#> rewritten
rtk git log range

### a substitution in another segment
git status && echo $(date)
#> unchanged

### the control for another segment
git status && echo date
#> rewritten
rtk git status && echo date

### a substitution on one line blocks the others
git status
echo $(date)
#> unchanged

### the control for another line
git status
echo date
#> rewritten
rtk git status
echo date

### a substitution in double quotes
git commit -m "built $(date)"
#> unchanged

### the same text in single quotes
git commit -m 'built $(date)'
#> rewritten
rtk git commit -m 'built $(date)'

### an escaped dollar
git commit -m "built \$(date)"
#> rewritten
rtk git commit -m "built \$(date)"

### a substitution in an assignment
top=$(pwd) && git status
#> unchanged

### the control for an assignment
top=here && git status
#> rewritten
top=here && rtk git status

### nothing is rewritten inside a substitution
echo $(git status)
#> unchanged

### nested substitutions
ls $(dirname $(pwd))
#> unchanged

### backticks
git log `cat range`
#> unchanged

### backticks in double quotes
git commit -m "built `date`"
#> unchanged

### backticks in single quotes
git commit -m 'mend `parse`'
#> rewritten
rtk git commit -m 'mend `parse`'

### escaped backticks
git commit -m "mend \`parse\`"
#> rewritten
rtk git commit -m "mend \`parse\`"

### backticks in a default value
git diff ${base:-`cat base`}
#> unchanged

### the control for a default value
git diff ${base:-main}
#> rewritten
rtk git diff ${base:-main}

### a process substitution
diff <(sort a) b
#> unchanged

### the control for a process substitution
diff a b
#> rewritten
rtk diff a b

### a quoted process substitution
grep '<(x)' notes.txt
#> rewritten
rtk grep '<(x)' notes.txt

### a process substitution for output
git status && tee >(wc -l)
#> unchanged

### the control for output
git status && tee copy
#> rewritten
rtk git status && tee copy

### an arithmetic expansion
git log -n $((2 + 3))
#> unchanged

### the control for arithmetic
git log -n 5
#> rewritten
rtk git log -n 5

### arithmetic blocks even in single quotes
grep '$((n))' build.sh
#> unchanged

### a variable
git diff $base
#> rewritten
rtk git diff $base

### a variable in braces
git diff ${base}
#> rewritten
rtk git diff ${base}
