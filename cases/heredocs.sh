# Heredocs and here-strings.

### a heredoc
git commit -F - <<END
subject
END
#> unchanged

### the control for a heredoc
git commit -F message.txt
#> rewritten
rtk git commit -F message.txt

### a quoted delimiter
git commit -F - <<'END'
costs $(nothing)
END
#> unchanged

### a heredoc that strips tabs
git commit -F - <<-END
	subject
	END
#> unchanged

### a command after the heredoc
python3 - <<END
print(1)
END
git status
#> unchanged

### the control for a later command
python3 script.py
git status
#> rewritten
python3 script.py
rtk git status

### a command before the heredoc
git status && python3 - <<END
print(1)
END
#> unchanged

### the control for an earlier command
git status && python3 script.py
#> rewritten
rtk git status && python3 script.py

### a command on the heredoc's own line
sort <<END; git status
b
a
END
#> unchanged

### a heredoc into a pipeline
sort <<END 2>&1 | grep a
a
END
#> unchanged

### the control for a pipeline
sort names 2>&1 | grep a
#> rewritten
sort names 2>&1 | rtk grep a

### two heredocs
ls && paste /dev/fd/3 - 3<<ONE <<TWO
a
ONE
b
TWO
#> unchanged

### a body that looks like commands
tee notes <<END
git status
ls
END
#> unchanged

### a heredoc in a substitution
git commit -m "$(cat <<'END'
subject
END
)"
#> unchanged

### a here-string
grep fix <<< "$log"
#> unchanged

### the control for a here-string
grep fix log
#> rewritten
rtk grep fix log

### two angles in quotes
grep 'a << b' shift.c
#> rewritten
rtk grep 'a << b' shift.c
