### broken-rewrite [continuation-in-single-quotes]: a backslash and a newline are removed from single-quoted text
ls 'a #b\
--x=1'
#> rewritten
rtk ls 'a #b --x=1'

### broken-rewrite [nested-quotes]: quotes inside a quoted expansion are taken to end it, so quoted text is edited
ls "${f:-"a;b"}"
#> rewritten
rtk ls "${f:-"a; b"}"

### broken-rewrite [operators-in-expansion]: text inside ${…} is taken for a shell operator
ls ${f//&&/_}
#> rewritten
rtk ls ${f// && /_}

### broken-rewrite [unicode-trim]: a character that bash keeps in a word is treated as a blank
#> command "ls x\r"
#> rewritten
rtk ls x

### handbook-wrong [unnamed-ansi-c-quote]: the line does not mention ansi-c-quote, which changes the answer
pwd $'a& ls b\n' ${f//&&/_} || ls
#> rewritten
pwd $'a& ls b\n' ${f// && /_} || rtk ls

### handbook-wrong [unnamed-brace-with-pipe]: the line does not mention an unquoted `{` or `}` on a line with a pipe, which changes the answer
{ ls; ls | :; }
#> unchanged

### handbook-wrong [unnamed-bracket-with-pipe]: the line does not mention an unquoted `(` or `)` on a line with a pipe, which changes the answer
( : | grep x )
#> unchanged

### broken-rewrite [producer-before-head-tail]: by RTK's design, head or tail selects from filtered output
ls | head
#> rewritten
rtk ls | head
