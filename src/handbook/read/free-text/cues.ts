// Words that tell what a sentence is doing. A false alarm costs more than a miss, so each errs towards "no statement".

/** One regular expression from phrases that are joined by `|` or by a line break. */
export const alternatives = (phrases: string): string => `(?:${phrases.trim().replace(/\s*\n\s*/g, "|")})`;

const anyOf = (phrases: string): RegExp => new RegExp(`(?<![\\w-])${alternatives(phrases)}(?!\\w)`, "i");

/** Also in the name of a variable, such as `RTK_DISABLED=1`. */
export const NAMES_RTK = /\brtk\b|(?:\brtk_[a-z_]+|_rtk)=|token killer/i;

/** Redux Toolkit, and satellite positioning. */
export const OTHER_RTK = anyOf(
  `redux|@reduxjs|rtk[ -]query|create(?:Slice|Api|AsyncThunk)|configureStore|reducers?|thunks?
  gnss|gps|ntrip|rtcm|kinematics?|base station|rtklib`,
);

/** In a section on Redux Toolkit, these words show that the text has turned to the token killer again. */
export const THIS_RTK = /(?<![\w/-])rtk(?![\w/-])|[Tt]oken [Kk]iller|RTK.{0,40}(?:rewrit|intercept)/;

export const PAST = anyOf(
  String.raw`was|were|wasn't|weren't|did|didn't|used to|previously|formerly|originally|historically|got|had|rewrote|became
  (?:old|older|earlier|previous|legacy|later|newer|future) (?:rtk |versions?|releases?|builds?|hooks?|behaviou?r)\w*
  back (?:on|in|then)|in the past|at the time|planned|proposed|proposal|upcoming|someday|todo`,
);

/** A verb that shows a sentence to be about today, though it has a word of PAST: "RTK rewrites `ls`, which was news". */
export const PRESENT = anyOf(
  `^(?:use|run|try)|rewrites|intercepts|bypasses|skips|ignores|leaves|(?:is|are)(?: not| never| still)? (?:rewritten|intercepted)`,
);

export const PAST_HEADING = anyOf(
  "change ?log|history|release notes|post-?mortems?|incidents?|roadmap|archived?|obsolete",
);

export const VERSION =
  /(?<![\w.])v?\d+\.(?:\d+\.\d+|(?:\d+\.)?x)\b|\b(?:rtk|v|version|release|since|before|from) ?\d+\.\d/i;

export const CONDITION = anyOf(
  String.raw`if|when|whenever|unless|until|once|provided|assuming|suppose|whether|depending|otherwise|in case|as long as
  may|might|could|would|should|must|sometimes|usually|often|probably|perhaps|seems?|expect\w*|verify|ensure|make sure
  assume|believe|think|claims?|says?|myth|false|untrue|wrong|not true|check that|confirm
  worktrees?|windows|powershell|wsl|in ci|containers?|sandbox\w*|subagents?|fork|disabled|turned off
  exclu(?:de|des|ded|ding|sions?)|exclude_commands|config\w*|filters\.toml|custom|deny|denied`,
);

/** Something else than RTK's hook may be at work. */
export const OTHER_TOOL = anyOf(
  "alias(?:es)?|wrapper scripts?|our (?:own )?(?:\\w+ )?(?:hook|script|wrapper|plugin)s?|shims?|codemod|fallback|shell functions?",
);

/** The reader is told to type `rtk`, so what follows is advice. */
export const ADVICE = anyOf(
  String.raw`(?<!(?:n't|not|never|no need to|without|auto\w*|hook|rtk)[ -](?:manually )?)(?:prefix|prepend)(?:ing)?|instead|prefer\w*
  (?<!(?:no|without|never|not) )(?:manual(?:ly)?|explicit(?:ly)?|yourself|by hand)
  (?<!we )use (?:the |its |these )?\W?rtk(?! \w+\x60)\W?|use (?:this|these|the following)|^use$|always (?:use|run|write|type)|^replace
  wrong|correct|avoid|banned|bad|don't$|(?:no|without(?: an?| the)?) (?:\w+ )?(?:hooks?|rewrit\w+)|❌|✅`,
);

/** RTK does it by itself. */
export const AUTOMATIC = anyOf(
  String.raw`(?:auto-?)?re-?writ\w+|intercept\w*|automatic\w*|transparent\w*|auto-(?:wrapp|prox|rout)\w+|hooks?
  what runs|actually runs|(?:you|agent|claude) types?|typed|runs as|executed`,
);

/** How a cell or a comment starts that tells what RTK does with the command beside it. */
export const VERDICT =
  /^[^\w\ue000-\uf7ff]*(?:(?:not|never) rewritten|rewritten|no rewrite|unchanged|untouched|left alone)\b/;
