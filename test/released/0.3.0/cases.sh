### broken-rewrite [continuation-becomes-space]: a continuation inside a word becomes a space
ls "x cat y\
x"

### broken-rewrite [continuation-in-single-quotes]: a backslash and a newline are removed from single-quoted text
ls 'a #b\
--x=1'

### broken-rewrite [nested-quotes]: quotes inside a quoted expansion are taken to end it, so quoted text is edited
ls "${f:-"a;b"}"

### broken-rewrite [operators-in-expansion]: text inside ${…} is taken for a shell operator
ls ${f//&&/_}

### broken-rewrite [unicode-trim]: a character that bash keeps in a word is treated as a blank
#> command "ls x\r"

### handbook-wrong [unnamed-ansi-c-quote]: the line does not mention a `$'…'` quote, which changes the answer
cd $'it\'s x jq y' ||ls
#> unchanged

### handbook-wrong [unnamed-brace-with-pipe]: the line does not mention an unquoted `{` or `}` on a line with a pipe, which changes the answer
{ ls; ls | :; }
#> unchanged

### handbook-wrong [unnamed-bracket-over-lines]: the line does not mention a bracket left open at the end of a line, which changes the answer
ls
time case $1 in a);; esac
#> unchanged

### handbook-wrong [unnamed-bracket-with-pipe]: the line does not mention an unquoted `(` or `)` on a line with a pipe, which changes the answer
( : | grep x )
#> unchanged

### handbook-wrong [unnamed-quote-in-comment]: the line does not mention a lone quote or apostrophe in a comment, which changes the answer
# don't
ls
#> unchanged

### permission-changed [allow-becomes-ask]: without RTK the call runs unasked; with RTK it is asked about
ls
#> rewritten
rtk ls

### broken-rewrite [producer-before-head-tail]: by RTK's design, head or tail selects from filtered output
ls | head
#> rewritten
rtk ls | head
