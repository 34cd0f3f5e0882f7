import type { Named } from "../constructs.js";

/**
 * Each phrase of a line becomes one letter, and the grammar is regular expressions over those letters.
 * The vocabulary is closed: a clause with any other word is not read, so no qualifier is ever skipped.
 */
export type Letter =
  | "c" // a construct
  | "g" // a program
  | "x" // an example command
  | "p" // pipeline
  | "r" // producer
  | "k" // consumer
  | "f" // feeds
  | "a" // whatever follows
  | "z" // final stage
  | "m" // middle stage
  | "e" // everything else
  | "v" // is rewritten
  | "l" // is left alone
  | "s" // segment by segment
  | "t" // the first segment
  | ">" // becomes
  | "n" // not
  | "j" // nor
  | "o" // only
  | "u" // too
  | "i" // in
  | "b" // is
  | "-" // except
  | ":" // for example
  | "," // a pause
  | "&" // and, or
  | "/"
  | ";" // the end of a clause
  | "_" // a word that changes nothing
  | "?"; // an unknown word

const either = (...patterns: string[]): string => patterns.join("|");
const raw = String.raw;

const A = "(?:an? |the |any )?";
const BODY = raw`\( ?(?:\.{2,3}|[\w-]*(?: \.{3})?) ?\)`;
const CHAIN = "(?:[- ](?:chained|joined|separated|chains?|lists?|sequences?|operators?))?";
const REDIRECT = "redirect(?:ion)?s?";
const FILE = `${A}(?:real |regular )?(?:files?|disk)`;
const OUTPUT = "(?:(?:its |their )?(?:output|stdout) )";
const SENDS = `(?:${OUTPUT}?(?:${REDIRECT}|redirect(?:ed|ing))|writ(?:es|ing)) ${OUTPUT}?`;
const OR = "(?: or | and | ?/ ?)";

export const CONSTRUCT_PHRASES: [Named[], string][] = [
  [
    ["command-substitution"],
    either(raw`\$${BODY}(?: (?:command )?substitutions?)?`, raw`\$\((?=[,\s]|$)`, "(?:command[- ])?substitutions?"),
  ],
  [
    ["backticks"],
    either("back[- ]?(?:tick|quote)s?(?: (?:command )?substitutions?)?", "`(?:\\.{3}|cmd|command)?`", "`$"),
  ],
  [
    ["process-substitution"],
    either(`<${BODY}(?: (?:process )?substitutions?)?`, raw`<\((?=[,\s]|$)`, "process[- ]substitutions?"),
  ],
  [["command-substitution", "process-substitution"], `(?:command${OR}process|process${OR}command) substitutions?`],
  [["output-substitution"], `>${BODY}`],
  [["arithmetic-expansion"], either(raw`\$\(${BODY}\)`, "arithmetic(?: expansions?)?")],
  [
    ["parameter-expansion"],
    either("(?:shell )?variables?", "(?:variable|parameter) expansions?", raw`\$(?:var|\{(?:var|\.{3})\})`),
  ],
  [
    ["redirect-to-file"],
    either(
      `${SENDS}(?:to|into) ${FILE}`,
      `(?:(?:file|output|>) )*${REDIRECT}`,
      raw`>>?(?: ?(?:file|f|out|path)(?:\.\w+)?)?(?: ${REDIRECT})?`,
    ),
  ],
  [["redirect-from-file"], either(`${REDIRECT} from ${FILE}`, `input ${REDIRECT}`, "<(?: ?file)?")],
  [["redirect-to-file", "redirect-from-file"], `${REDIRECT} (?:(?:in)?to${OR}from|from${OR}to) ${FILE}`],
  [["redirect-null"], `(?:${SENDS}to |[12&]?> ?)?/dev/null(?: ${REDIRECT})?`],
  [["redirect-descriptor"], `2>&1(?: ${REDIRECT})?`],
  [["heredoc"], either("here[- ]?doc(?:ument)?s?", "<<-? ?(?:'?EOF'?)?")],
  [["here-string"], either("here[- ]?strings?", "<<<")],
  [["comment"], "comments?"],
  [["and-chain"], either(`&&${CHAIN}`, "and-(?:chains?|lists?)", "chain(?:s|ed)?")],
  [["or-chain"], either(raw`\|\|${CHAIN}`, "or-(?:chains?|lists?)")],
  [["sequence"], `(?:(?<=^|[ /(]);|semicolons?)${CHAIN}`],
  [["background"], `&(?=$|[,/)]| chains)${CHAIN}`],
  [
    ["multi-line"],
    either(
      "multi[- ]?line(?: (?:bash |shell )?(?:blocks?|scripts?|input))?",
      `(?:new ?lines?|line breaks?)${CHAIN}(?: (?:blocks?|scripts?|lines))?`,
      "(?:(?:blocks?|scripts?) (?:of|with) |on |over |(?:spans?|spanning) )?(?:several|multiple|separate) lines",
    ),
  ],
  [["for-loop"], "for[- ]loops?"],
  [["while-loop"], "while[- ]loops?"],
  [["for-loop", "while-loop"], "loops?"],
  [["subshell"], "sub-?shells?"],
  [["shell-wrapper"], raw`(?:ba)?sh -c(?: ['"]\.{3}['"])?(?: (?:scripts?|strings?|wrappers?))?`],
];

const PIECE = "(?:segment|part|piece|line|link|command|stage|step)";
const STAGE = "(?:pipeline |pipe )?(?:stage|command|segment|element|step|position|filter|program)s?";
const REWRITING = `${A}(?:all )?(?:automatic |rtk(?:'s)? )?(?:rewrit(?:e|es|ing))`;
const CALL = "(?:whole |entire )?(?:bash )?(?:call|command|it|rtk|hook)";
const STOPS = "(?:block|stop|prevent|disable|suppress|defeat|cancel|bypass|veto|inhibit|skip)(?:e?s|ped|e?d)?";
const LATER = `(?:(?:every|each|all)(?: the)? (?:later|following|other|downstream|remaining|subsequent)|the (?:next|later|following|remaining)) ${STAGE}`;

export const PHRASES: [Letter, string][] = [
  ["p", either("pipe(?:line)?s?", "piped", "there")],
  [
    "r",
    either(
      "producers?",
      `(?:first|leading|upstream|producing|source|left(?:most|-hand)?) (?:supported )?${STAGE}`,
      "left(?:-hand)? side",
    ),
  ],
  ["r", either("(?:start|begin)(?:s|n?ing)? with", "(?:head|start|front)(?= of (?:a|the) pipe)", "on the left")],
  ["k", either("consumers?", "sinks?")],
  [
    "f",
    either(
      "feed(?:s|ing)?(?: (?:in)?to)?",
      "(?:fed|piped|pipes?|piping|sent) (?:only |directly |straight )?(?:(?:in)?to|through)",
      "into",
    ),
  ],
  [
    "f",
    either(
      "followed by",
      "before",
      "(?:ahead|upstream|in front) of",
      "consumed by",
      `${LATER}(?= (?:is|are))`,
      raw`\|`,
    ),
  ],
  ["f", either("(?:output )?(?:goes|going|flows) (?:only )?(?:in)?to", "everything (?:after it|downstream)")],
  [
    "a",
    either(
      "whatever (?:follows|comes (?:next|after))(?: it)?",
      "(?:whatever|no matter what|regardless of what) (?:it feeds|follows(?: it)?)",
    ),
  ],
  [
    "a",
    either(
      "(?:whatever|regardless of|no matter) (?:the |its )?consumers?",
      "(?:feed(?:s|ing)|piped (?:in)?to|before) any(?:thing| command| consumer| program)",
    ),
  ],
  [
    "z",
    either(
      `(?:final|last|trailing|closing|terminal|terminating|ending|rightmost)(?: ${STAGE})?`,
      "end(?:s|ing)?(?: (?:in|with))?",
    ),
  ],
  ["z", "tail(?: end)?(?= of (?:a|the) pipe)"],
  ["m", `(?:middle|intermediate|mid-pipeline)(?: ${STAGE})?`],
  ["e", either("else", "others?", "the rest", "otherwise")],
  [
    "v",
    either(
      "re-?writ(?:e|es|ten|ing|able)",
      "touch(?:es|ed)?",
      "handle[sd]",
      "(?:gets?|gains?) (?:an |the )?rtk prefix",
      "prefixed(?: with rtk)?",
    ),
  ],
  [
    "v",
    either(
      "(?:go(?:es)?|routed) through rtk",
      "(?<=(?:is|are|not|n't) )(?:fine|ok|okay|harmless|supported(?! producer)|eligible(?! producer))",
    ),
  ],
  ["v", "qualif(?:y|ies)"],
  [
    "l",
    either(
      "leaves?",
      "left",
      "unchanged",
      "untouched",
      "unmodified",
      "unrewritten",
      "as[- ]is",
      "as (?:written|typed|it is|they are)",
    ),
  ],
  [
    "l",
    either(
      "pass(?:es|ed)?(?: (?:straight )?through)?",
      "skip(?:s|ped)?",
      "ignore[sd]",
      "declines?",
      "excluded",
      "unsupported",
      "exempt",
    ),
  ],
  [
    "l",
    either(
      `${STOPS} ${REWRITING}`,
      `(?:${STOPS}|keeps?) ${A}${CALL} from (?:being rewritten|rewriting)`,
      `(?:blocks?|bypass(?:es)?|disables?) ${A}${CALL}`,
    ),
  ],
  [
    "l",
    either(
      `(?:turns?|switch(?:es)?) (?:off ${REWRITING}|${REWRITING} off)`,
      `${REWRITING} is (?:skipped|disabled|blocked|off)`,
    ),
  ],
  [
    "s",
    either(
      `(?:go(?:es)? )?(?:${PIECE}[- ]by[- ]${PIECE}|(?:per|by)[- ]${PIECE}|(?:one|a) ${PIECE} at a time|one (?:at a time|by one))`,
      "(?:segment|piece)-?wise",
    ),
  ],
  [
    "s",
    either(
      `(?:each|every|all) (?:segment|part|piece|line|link)s?`,
      `(?:each|every) ${PIECE}(?= (?:of|in) )`,
      "splits?(?: (?:up|on|at|into (?:segments|lines|parts)))?",
    ),
  ],
  [
    "s",
    either(
      "separately",
      "individually",
      "independently",
      "on (?:its|their) own",
      "(?:separates?|starts?) (?:a new )?segments?",
      "(?:segment )?separators?",
    ),
  ],
  ["t", "first (?:line|segment)"],
  [">", either("becomes", "(?:is|gets) rewritten (?:to|as|into)", "turns into", "runs as(?![- ]is)", "[-=]>", "→")],
  ["n", either("not", "never", "no", "nothing", "none", "n't", "cannot", "won't", "can't", "refuses to")],
  ["j", either("neither", "nor")],
  ["o", either("(?:but )?only", "just", "solely", "exclusively", "nothing but")],
  [
    "u",
    either(
      "too",
      "also",
      "likewise",
      "as well",
      "so (?:is|are|does|do)",
      "(?<=, )as (?:is|are)",
      "the same (?:goes|holds) for",
    ),
  ],
  ["i", either("in", "inside", "within")],
  [
    "b",
    either(
      "(?:is|are|does|do)(?=n't)",
      "is",
      "are",
      "does",
      "do",
      "will",
      "includes?",
      "counts?(?: as)?",
      "(?<=consumers? )must be",
    ),
  ],
  ["-", either("except(?: for)?", "unless", "other than", "apart from", "excluding", "with the exception of")],
  [":", either(raw`e\.g\.,?`, "for (?:example|instance)[,:]?", "examples?:", "as in", "such as", "like")],
  [",", either(",", ":", "—", "–", "--?(?= )")],
  ["&", either("and", "or", "and/or", "plus", "as well as")],
  ["/", either("/", raw`(?<=\w)\|(?=\w)`)],
  [";", either("(?<![ /(]|^);", "but", "while", "whereas", "however", "(?:al)?though", "yet", "so", "because")],
  [
    "_",
    either(
      "an?|the|any|all|every|each|either|both|one|ones|such|this|these|those|that|which|whose|it|its|they|their|them|itself",
      "rtk(?:'s)?|hook|bash|shell|tool|calls?|commands?|command lines?|invocations?|stages?|anything|everything|programs?",
      "contain(?:s|ing)?|including|(?<=(?:that|which|it|call|command) )includes?|ha(?:s|ve|ving)|hold(?:s|ing)?|us(?:es?|ing)|involv(?:es?|ing)",
      "with|of|for|by|as|at|when|whenever|if|where|once|provided|as long as|then|means?|makes(?= )|causes?|to be|be|being|gets?|there is",
      "runs?|stays?|remains?|appears?|occurs?|present|presence|anywhere|whole|entire|entirely|completely|altogether|at all|ever|always",
      "alone|through|still|automatically|silently|simply|directly|supported|eligible|known|recogni[sz]ed|of (?:these|the following)",
      "(?:chains?|chained|commands?|segments?) (?:joined |separated |chained |linked )?(?:by|with|on)(?= [&|;`]| semicolons| newlines)|joined|separated",
      "(?:anywhere )?in (?:it|(?:an?|the) (?:bash )?(?:call|command))|two (?:things|cases)|by contrast|note",
    ),
  ],
];
