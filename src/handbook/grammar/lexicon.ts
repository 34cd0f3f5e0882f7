const raw = String.raw;

const A = "(an? |the |any )?";
const PIECE = "(segment|part|piece|line|link|command|stage|step)";
const STAGE = "(pipeline |pipe )?(stage|command|segment|element|step|position|filter|program)s?";
const REWRITING = `${A}(all )?(automatic |rtk('s)? )?rewrit(e|es|ing)`;
const CALL = `${A}(whole |entire )?(bash )?(call|command|it|rtk|hook)`;
const STOPS =
  "(block|stop|prevent|disable|suppress|defeat|cancel|bypass|veto|inhibit|skip|abort|kill|preclude|forfeit|rule(?=[sd]? out))(e?s|ped|e?d)?( out)?";
const LATER = "(later|following|other|downstream|remaining|subsequent)";

/**
 * Each phrase of a line becomes one letter, and the grammar is regular expressions over those letters.
 * The vocabulary is closed: a clause with any other word is not read, so no qualifier is ever skipped.
 * Phrases are regular expressions joined by `|` or a newline. The longest match wins, and then the first.
 */
export const PHRASES = {
  // Pipeline
  p: "pipe(line)?s?|piped|piping|(?<=commands? )(is|are) piped(?=,)|there|(?<=(rewritten|touched|alone|unchanged|skipped) )as (a|the) (producer|first stage)",
  // The first segment of a chain or block
  t: raw`first (line|segment)|first command(?= (of|in) (an?|the) (\x60?(&&|\|\||;)|chain|multi))
    (?<=(chains?|blocks?),? (RTK rewrites )?only the )first command`,
  // Producer
  r: `(its )?producers?|(first|leading|upstream|producing|source|left(most|-hand)?) (supported )?${STAGE}
    left(-hand)? side|on the left|(start|begin)(s|n?ing)? with|(head|start|front)(?= of (a|the) pipe)
    (?<=at the )(head|start|front|beginning)|(?<=(comes?|is) )first|first(?= (when|if|one) )
    supported (command|program)s?(?= (other than|except|apart from) )`,
  // Consumer
  k: `consumers?|sinks?|(downstream|receiving|consuming) (command|stage|filter|program)s?
    follows( it)?|comes (next|after it)|is (next|downstream)|(consumes|reads|receives) (it|(its|the) output)`,
  // Feeds
  f: raw`feed(s|ing)?( (in)?to)?
    (fed|piped|pipes?|piping|sent|passed(?! through| to the shell)) (only |directly |straight )?((in)?to|through)|into
    followed (only |directly |solely )?by|before|(ahead|upstream|in front) of|consumed by|(?<!\w)\|
    ((every|each|all)( the)? ${LATER}|the (next|${LATER})) ${STAGE}(?= (is|are))
    (output )?(goes|going|flows|flowing) (only )?(in)?to(?! the shell)
    (everything|what) (after it|downstream|follows( it)?)
    the rest of the pipe(line)?(?= is (?!left|not|never|un))`,
  // Whatever follows
  a: `whatever (follows|comes (next|after))( it)?|(whatever|regardless of|no matter) (the |its )?consumers?
    (whatever|no matter what|regardless of what) (it feeds|it is piped (in)?to|follows( it)?)
    (feed(s|ing)|piped (in)?to|before) any(thing| command| consumer| program)`,
  // Final stage
  z: `(pipe(line)?-)?(final|last|trailing|closing|terminal|terminating|ending|rightmost)([- ]${STAGE})?|that stage
    (end|finish|terminat)(e?s|ing)?( (in|with))?|tail( end)?(?= of (a|the) pipe)|(?<=at the )tail( end)?
    right(-hand)? (side|${STAGE})|on the right`,
  // Middle stage
  m: `(middle|intermediate|mid-pipeline)( ${STAGE})?`,
  // Everything else
  e: "else|others?|the rest|otherwise",
  // Is rewritten. "Heredocs are fine" is policy, but "2>&1 is fine" is not.
  v: raw`(auto-)?re-?writ(e|es|ten|ing|able)|touch(es|ed)?|handle[sd]|(go(es)?|routed) through rtk
    (gets?|gains?) ${A}rtk prefix|prefixed( with rtk)?
    ha(s|ve) no effect on ${REWRITING}|makes? no difference|modifie[sd]|alter(s|ed)|wrap(s|ped)( (in|with) rtk)?
    (?<=(not|n't) )(modify|alter|wrap)|picks up|picked up
    (keeps|preserves|allows|triggers) ${REWRITING}|(?<=(is|are|not|n't) )eligible for ${REWRITING}
    qualif(y|ies)( for ${REWRITING})?|(?<=(is|are|not|n't) )(supported|eligible)(?! producer)
    (?<=(2>&1|/dev/null)\x60?( redirects?)? (is|are) )(fine|ok|okay|harmless|safe|allowed)`,
  // Is left alone
  l: `leaves?|left|unchanged|untouched|unmodified|unrewritten|raw|verbatim|pass(es|ed)?( (straight )?through)?
    (?<!, )as[- ]is(?! an? | the )|as (written|typed|it is|they are)
    skip(s|ped)?|ignore[sd]|declines?|gives up( on)?|bails( out)?( on)?|blockers
    lets? ${CALL} (pass|through)|let through|left out
    without (being rewritten|(any |a )?(rewrit(e|ing)|changes?|modification))|intact|unaltered|unwrapped|unprefixed
    makes no changes? (to|in)|(?<=(not|n't) )(affect|interfere with) ${REWRITING}
    backs off|does nothing (to|with|for)|keeps its hands off|bypassed|disqualif(y|ies)
    (ineligible|excluded|exempt(ed)?)( (for|from) ${REWRITING})?|excepted|(?<=(is|are) )unsupported|(the|an) exception
    ${STOPS} ${REWRITING}|(${STOPS}|keeps?) ${CALL} from (being rewritten|rewriting)
    (blocks?|bypass(es)?|disables?) ${CALL}|opts? ${CALL} out( of rewriting)?
    (turns?|switch(es)?) (off ${REWRITING}|${REWRITING} off)|${REWRITING} (is (skipped|disabled|blocked|off)|stops)`,
  // Segment by segment
  s: `(go(es)? )?(${PIECE}[- ]by[- ]${PIECE}|(per|by)[- ]${PIECE}|(one|a) ${PIECE} at a time|one (at a time|by one))
    (in )?(each|every|all)( of (its|their|the))? (segment|part|piece|line|link)s?|(each|every) ${PIECE}(?= (of|in) )
    (splits?|divide[sd]|breaks)( ${CALL})?( up)? into (separate |individual )?${PIECE}s|splits?( (up|on|at))?
    one ${PIECE} after (another|the other)|at (the )?${PIECE}[- ]level|(?<=(is|are) )segmented|by (itself|themselves)
    (separates?|starts?) (a new )?segments?|(segment )?separators?
    separately|individually|independently( of (each other|one another|the others?|the rest))?|on (its|their) own
    (segment|piece)-?wise
    on a (per[- ]${PIECE}|${PIECE}-by-${PIECE}) basis|gets? (its|their) own rewrites?|in isolation
    broken (up )?into (segments|lines|parts)|(?<=(rewrites|into|the) )(individual|separate) ${PIECE}s`,
  ">": "becomes|(is|gets) rewritten (to|as|into)|turns into|runs as(?![- ](is|written|typed))|[-=]>|→",
  // Not
  n: `not|never|no|nothing|none|no (part|segment) of|n't|cannot|won't|can't|refuses to
    only ${CALL}s? (without|(that are )?free of)
    (?<=only (rewrites (bash )?(calls|commands)|(if|when) (it|they)) (that are |is |are )?)(without|free of)`,
  // Nor
  j: "neither|nor",
  // Only
  o: "(but )?only|(?<=, )and only(?= if| when)|just|solely|exclusively|nothing but|(limited|restricted|confined) to",
  // Too
  u: `too|also|likewise|even|as well|so (is|are|does|do)|(the )?same (goes|holds|applies|is true) (for|to|of)|same for
    ditto( for)?
    (?<=, )as (is|are|do|does)|included|as is(?= an? | the )|(?<=^|, )(?<!producers?, )including`,
  // In
  i: "in|inside|within",
  // Is
  b: "is|are|does|do|will|includes?|counts?( as)?|(?<=consumers? )must be",
  "-": `except( for)?|unless|other than|(apart|aside) from|excluding|with the exception of|unlike|save for
    (this|that|which) (does not|doesn't) (apply to|extend to|include|cover)
    (it|rtk) (does not|doesn't) do (this|that|so) (for|to|with)`,
  ":": raw`e\.g\.,?|for (example|instance)[,:]?|examples?:|as in|such as|like|(?<=, )(etc\.?|\.{3}|and so on)
    (?<=producers?,? )including`,
  ",": ",|:|—|–|--?(?= )",
  "&": "and|or|or else|and/or|plus|as well as|along with",
  "/": raw`/|(?<=\w)\|(?=\w)`,
  // The end of a clause
  ";": `(?<![ /(]|^);|with(?= \\S+ (as|being) (the|an) exception)|but|while|whereas|(?<!\\w, )however
    (?<=, )however(?!,)|(al)?though|yet|so|because`,
  // Not read: any unknown word, and these, whose words alone would mislead
  "?": `(not|n't) (all|always|every|each|only|just)|as (a whole|one(?! of))|(is|are) to
    runs? (one|separately|individually|independently)`,
  // Words that change nothing
  _: raw`an?|the|any|all|every|each|either|one|ones|single|such|this|these|those|that|which|whose|'s
    it|its|they|their|them|itself|the following|(?<!(with|containing|contains|has) )both
    rtk|hook|bash|shell|tool|calls?|commands?|command lines?|invocations?|stages?|programs?|anything|everything
    contain(s|ing)?|including|(?<=(that|which|it|call|command) )includes?|ha(s|ve|ving)|hold(s|ing)?|us(es?|ing)
    involv(es?|ing)|appears?|occurs?|present|presence|happens?|takes place|appl(y|ies|ied)( to)?|attempted
    with|of|for|by|as|at|when|whenever|if|where|once|provided|as long as|then|(by|in) contrast|note
    , (however|though|(by|in) contrast|on the other hand|meanwhile),|on the other hand|meanwhile
    (?<=(rtk|hook|it) )can(?= (only )?rewrite)|to|on|among|as soon as|the moment
    (used|acting|serving) as|in (any|one)( single)? (segment|line)|(?<=the )lines(?= of| in)|either way
    in (that|this) case
    (any |some )?(part|portion) of(?= (it|the (call|command)) )
    (two|three|four|five|six) (things|cases|constructs|kinds|ways|places|positions|spots|situations|shapes|forms)
    constructs?|compound(?= commands)|(in|of) (any|either) (form|kind)|normally(?=$|[,;])|as usual
    like any other( call| command)?|your(?= (bash )?(call|command))|(?<=gh\x60? )cli
    (go(es)? )?to the shell|reach(es)? (the shell|bash)|exactly|very
    judge[sd]|examine[sd]|looks at|checked|(?<=(grep|rg|cat|head|tail|wc|sed|sort)\x60? )filters?|actually|in general
    at once
    namely|i\.e\.,?
    sees|finds|detects|encounters|spots|execute[sd](?= (un|as |raw|verbatim|without))|(?<=pipe(line)? )rules?
    evaluate[sd]|comes?|placed|shows up|found|somewhere
    (that )?(rtk|it) (supports|knows|recogni[sz]es)|(regardless of|whatever) (the|its) producer|no matter where
    (?<=pipe(line)?s (is|are) )(only )?(partly|partially|selectively)|(?<=is )one of|kind of|form of|outright
    means?|makes?(?= rtk| the| it)|causes?|enough to|to be|be|being|gets?|there is|runs?|stays?|remains?
    works|treat(s|ed)|process(es|ed)|consider(s|ed)|goes through(?! rtk)|written(?= on)
    (output|stdout)(?= (is (piped|fed|sent|passed)|(in)?to|feeds))
    anywhere|whole|entire|entirely|completely|altogether|at all|ever|always|alone|through|still|in turn
    automatic(ally)?|silently|simply|directly|whatever else it (contains|holds|has)|not even in part
    supported|eligible|known|recogni[sz]ed|(is|are) (supported|eligible) and
    (chains?|chained|commands?|segments?) (joined |separated |chained |linked )?(by|with|on|using|via)(?= [&|;\x60]| semic| newl)
    joined|separated|segments(?= of| in| are)|(?<=(&&|separated)\x60? )segments?|(?<=>\x60? )(in)?to a file
    -(chains?|chained|joined|separated)|(anywhere )?in (it|(an?|the) (bash )?(call|command))`,
};

/** Besides these, `c` is a construct, `g` a program, `x` an example command and `(` an aside in brackets. */
export type Letter = keyof typeof PHRASES | "c" | "g" | "x" | "(";
