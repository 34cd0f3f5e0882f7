const raw = String.raw;

const A = "(an? |the |any )?";
const PIECE = "(segment|part|piece|line|link|command|stage|step)";
const STAGE = "(pipeline |pipe )?(stage|command|segment|element|step|position|filter|program)s?";
const REWRITING = `${A}(all )?(automatic |rtk('s)? )?rewrit(e|es|ing)`;
const CALL = `${A}(whole |entire )?(bash )?(call|command|it|rtk|hook)`;
const STOPS = "(block|stop|prevent|disable|suppress|defeat|cancel|bypass|veto|inhibit|skip)(e?s|ped|e?d)?";
const LATER = "(later|following|other|downstream|remaining|subsequent)";

/**
 * Each phrase of a line becomes one letter, and the grammar is regular expressions over those letters.
 * The vocabulary is closed: a clause with any other word is not read, so no qualifier is ever skipped.
 * Phrases are regular expressions joined by `|` or a newline. The longest match wins, and then the first.
 */
export const PHRASES = {
  // Pipeline
  p: "pipe(line)?s?|piped|there|(?<=(rewritten|touched|alone|unchanged|skipped) )as (a|the) (producer|first stage)",
  // The first segment of a chain or block
  t: raw`first (line|segment)|first command(?= (of|in) (an?|the) (\x60?(&&|\|\||;)|chain|multi))
    (?<=(chains?|blocks?),? (RTK rewrites )?only the )first command`,
  // Producer
  r: `(its )?producers?|(first|leading|upstream|producing|source|left(most|-hand)?) (supported )?${STAGE}
    left(-hand)? side|on the left|(start|begin)(s|n?ing)? with|(head|start|front)(?= of (a|the) pipe)`,
  // Consumer
  k: "consumers?|sinks?",
  // Feeds
  f: raw`feed(s|ing)?( (in)?to)?|(fed|piped|pipes?|piping|sent) (only |directly |straight )?((in)?to|through)|into
    followed by|before|(ahead|upstream|in front) of|consumed by|(?<!\w)\|
    ((every|each|all)( the)? ${LATER}|the (next|${LATER})) ${STAGE}(?= (is|are))
    (output )?(goes|going|flows) (only )?(in)?to|everything (after it|downstream)`,
  // Whatever follows
  a: `whatever (follows|comes (next|after))( it)?|(whatever|regardless of|no matter) (the |its )?consumers?
    (whatever|no matter what|regardless of what) (it feeds|it is piped (in)?to|follows( it)?)
    (feed(s|ing)|piped (in)?to|before) any(thing| command| consumer| program)`,
  // Final stage
  z: `(final|last|trailing|closing|terminal|terminating|ending|rightmost)([- ]${STAGE})?
    end(s|ing)?( (in|with))?|tail( end)?(?= of (a|the) pipe)`,
  // Middle stage
  m: `(middle|intermediate|mid-pipeline)( ${STAGE})?`,
  // Everything else
  e: "else|others?|the rest|otherwise",
  // Is rewritten. "Heredocs are fine" is policy, but "2>&1 is fine" is not.
  v: raw`(auto-)?re-?writ(e|es|ten|ing|able)|touch(es|ed)?|handle[sd]|(go(es)?|routed) through rtk
    (gets?|gains?) ${A}rtk prefix|prefixed( with rtk)?
    qualif(y|ies)|(?<=(is|are|not|n't) )(supported|eligible)(?! producer)
    (?<=(2>&1|/dev/null)\x60?( redirects?)? (is|are) )(fine|ok|okay|harmless|safe|allowed)`,
  // Is left alone
  l: `leaves?|left|unchanged|untouched|unmodified|unrewritten|raw|verbatim|pass(es|ed)?( (straight )?through)?
    (?<!, )as[- ]is(?! an? | the )|as (written|typed|it is|they are)
    skip(s|ped)?|ignore[sd]|declines?|gives up( on)?|bails( out)?( on)?|blockers
    excluded|exempt|(?<=(is|are) )unsupported|(the|an) exception
    ${STOPS} ${REWRITING}|(${STOPS}|keeps?) ${CALL} from (being rewritten|rewriting)
    (blocks?|bypass(es)?|disables?) ${CALL}|opts? ${CALL} out( of rewriting)?
    (turns?|switch(es)?) (off ${REWRITING}|${REWRITING} off)|${REWRITING} is (skipped|disabled|blocked|off)`,
  // Segment by segment
  s: `(go(es)? )?(${PIECE}[- ]by[- ]${PIECE}|(per|by)[- ]${PIECE}|(one|a) ${PIECE} at a time|one (at a time|by one))
    (in )?(each|every|all) (segment|part|piece|line|link)s?|(each|every) ${PIECE}(?= (of|in) )
    splits?( (up|on|at|into (segments|lines|parts)))?|(separates?|starts?) (a new )?segments?|(segment )?separators?
    separately|individually|independently|on (its|their) own|(segment|piece)-?wise`,
  ">": "becomes|(is|gets) rewritten (to|as|into)|turns into|runs as(?![- ](is|written|typed))|[-=]>|→",
  // Not
  n: `not|never|no|nothing|none|no (part|segment) of|n't|cannot|won't|can't|refuses to|only ${CALL}s? without`,
  // Nor
  j: "neither|nor",
  // Only
  o: "(but )?only|(?<=, )and only(?= if| when)|just|solely|exclusively|nothing but",
  // Too
  u: `too|also|likewise|even|as well|so (is|are|does|do)|the same (goes|holds) for
    (?<=, )as (is|are)|as is(?= an? | the )|(?<=^|, )including`,
  // In
  i: "in|inside|within",
  // Is
  b: "is|are|does|do|will|includes?|counts?( as)?|(?<=consumers? )must be",
  "-": "except( for)?|unless|other than|apart from|excluding|with the exception of",
  ":": raw`e\.g\.,?|for (example|instance)[,:]?|examples?:|as in|such as|like`,
  ",": ",|:|—|–|--?(?= )",
  "&": "and|or|and/or|plus|as well as",
  "/": raw`/|(?<=\w)\|(?=\w)`,
  // The end of a clause
  ";": "(?<![ /(]|^);|but|while|whereas|however|(al)?though|yet|so|because",
  // Not read: any unknown word, and these, whose words alone would mislead
  "?": "(not|n't) (all|always|every|each|only|just)|as (a whole|one(?! of))",
  // Words that change nothing
  _: raw`an?|the|any|all|every|each|either|one|ones|single|such|this|these|those|that|which|whose|'s
    it|its|they|their|them|itself|the following|two (things|cases)|(?<!(with|containing|contains|has) )both
    rtk|hook|bash|shell|tool|calls?|commands?|command lines?|invocations?|stages?|programs?|anything|everything
    contain(s|ing)?|including|(?<=(that|which|it|call|command) )includes?|ha(s|ve|ving)|hold(s|ing)?|us(es?|ing)
    involv(es?|ing)|appears?|occurs?|present|presence|happens?|takes place|appl(y|ies|ied)( to)?|attempted
    with|of|for|by|as|at|when|whenever|if|where|once|provided|as long as|then|by contrast|note
    means?|makes?(?= rtk| the| it)|causes?|enough to|to be|be|being|gets?|there is|runs?|stays?|remains?
    works|treat(s|ed)|process(es|ed)|consider(s|ed)|goes through(?! rtk)|written(?= on)|output(?= is piped)
    anywhere|whole|entire|entirely|completely|altogether|at all|ever|always|alone|through|still|in turn
    automatic(ally)?|silently|simply|directly|whatever else it (contains|holds|has)|not even in part
    supported|eligible|known|recogni[sz]ed|(is|are) (supported|eligible) and
    (chains?|chained|commands?|segments?) (joined |separated |chained |linked )?(by|with|on)(?= [&|;\x60]| semic| newl)
    joined|separated|segments(?= of| in| are)|-chains?|(anywhere )?in (it|(an?|the) (bash )?(call|command))`,
};

/** Besides these, `c` is a construct, `g` a program, `x` an example command and `(` an aside in brackets. */
export type Letter = keyof typeof PHRASES | "c" | "g" | "x" | "(";
