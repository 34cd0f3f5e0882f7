; Run on a command's outline (src/shell/outline.ts). A capture's name is the construct's.
(subshell) @subshell
(compound_statement) @group
(for_statement) @for-loop
(while_statement) @while-loop
(if_statement) @if
(case_statement) @case

; The grammar takes a stray `fi` or `done` for a command, so each command is checked.
(command) @command

; In arithmetic (src/shell/expressions.ts).
(binary_expression operator: _ @operator)
(unary_expression operator: _ @operator)
(postfix_expression operator: _ @operator)
