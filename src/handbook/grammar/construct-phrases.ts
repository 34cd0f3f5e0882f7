import type { Named } from "../constructs.js";

const raw = String.raw;

const BODY = raw`\( ?(\.{2,3}|[\w-]*( \.{3})?) ?\)`;
const CHAIN = "([- ](chained|joined|separated|chains?|lists?|sequences?|operators?))?";
const REDIRECT = "redirect(ion)?s?";
const FILE = "(an? |the |any )?(real |regular )?(files?|disk)";
const OUTPUT = "((its |their )?(output|stdout) )?";
const SENDS = `(${OUTPUT}(${REDIRECT}|redirect(ed|ing))|writ(es|ing)|(?<=(that|or|they) )write|sends?(?= (its |their )?output)) ${OUTPUT}`;
/** Stands for a command, as in `cmd1 && cmd2`. */
const X = raw`([abcxyz]|cmd\d?|\.{3})`;
const OR = "( or | and | ?/ ?)";

/** The phrases for each construct, as regular expressions joined by `|` or a newline. `\x60` is a backtick. */
const FOR_ONE: Record<Named, string> = {
  "command-substitution": raw`\$${BODY}( (command )?substitutions?)?|\$\((?=[,\s]|$)
    (command[- ]|subshell )?substitutions?`,
  backticks: raw`back[- ]?(tick|quote)s?( (command )?substitutions?| pairs?)?|\x60(\.{3}|cmd|command)?\x60|\x60$`,
  "process-substitution": raw`<${BODY}( (process )?substitutions?)?|<\((?=[,\s]|$)|process[- ]substitutions?`,
  "output-substitution": `>${BODY}`,
  "arithmetic-expansion": raw`\$\(${BODY}\)|arithmetic( expansions?)?`,
  "parameter-expansion": raw`(?<=an? )(shell |environment )?variable|(variable|parameter) expansions?|\$(var|\{(var|\.{3})\})`,
  "redirect-to-file": raw`${SENDS}(to|into) ${FILE}( (via|with|through) an? ${REDIRECT})?
    ((file|output|>) )*${REDIRECT}
    (^${X} )?>>?( ?(file|f|out|path)(\.\w+)?)?( ${REDIRECT})?`,
  "redirect-from-file": `${REDIRECT} from ${FILE}|input ${REDIRECT}|<( ?file)?`,
  "redirect-null": `(${SENDS}to |[12&]?> ?)?/dev/null( ${REDIRECT})?`,
  "redirect-descriptor": `2>&1( ${REDIRECT})?`,
  heredoc: "here[- ]?doc(ument)?s?|<<-?( ?'?EOF'?)?",
  "here-string": "here[- ]?strings?|<<<",
  comment: "(?<=a )comment",
  "and-chain": `(${X}( && ${X})+|&&)${CHAIN}|and-(chains?|lists?)|chain(s|ed)?`,
  "or-chain": raw`(${X} \|\| ${X}|\|\|)${CHAIN}|or-(chains?|lists?)`,
  sequence: `(^${X} ?; ${X}$|(?<=^|[ /(]);|semicolons?)${CHAIN}`,
  background: `&(?=$|[,/)]| chains)${CHAIN}`,
  "multi-line": `multi[- ]?line( (bash |shell )?(blocks?|scripts?|input))?
    (new ?lines?|line breaks?)${CHAIN}( (blocks?|scripts?|lines))?
    ((blocks?|scripts?) (of|with) |on |over |(spans?|spanning) )?(several|multiple|separate|their own|different|successive) lines
    (?<=line (of|in) an? )(script|block)|(?<=segment (and|or) )(each|every) line(?! of| in)`,
  "for-loop": "for[- ]loops?",
  "while-loop": "while[- ]loops?",
  subshell: "sub-?shells?",
  "shell-wrapper": raw`(ba)?sh -c( ['"]\.{3}['"])?( (scripts?|strings?|wrappers?))?`,
};

export const CONSTRUCT_PHRASES: [Named[], string][] = [
  ...Object.entries(FOR_ONE).map(([construct, phrases]): [Named[], string] => [[construct as Named], phrases]),
  [["command-substitution", "process-substitution"], `(command${OR}process|process${OR}command) substitutions?`],
  [["redirect-to-file", "redirect-from-file"], `${REDIRECT} ((in)?to${OR}from|from${OR}to) ${FILE}`],
  [["for-loop", "while-loop"], "loops?"],
];
