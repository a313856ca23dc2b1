import { ENGLISH_LEXICON } from './english-lexicon';
import { anyOf, type Language } from './language';

const VERB = anyOf(`
  abort accept access acknowledge act adapt add address adhere adjust aim alert align allow alter amend analy[sz]e
  annotate announce answer append apply ask assert assign assume attach audit avoid await back base batch be begin bind
  branch break bring build bump bundle cache call cancel capitali[sz]e capture cast catch change check choose cite clarify
  clean clear clone close collect combine comment commit communicate compare compile complete compute configure confirm
  connect consider consult convert copy count cover create cut debug decide declare decline default define delegate
  delete deploy describe design detect determine disable disclose discuss display do document double-check download
  drop dump duplicate edit email emit enable encode end enforce ensure escalate escape examine exclude execute expand
  explain explore export expose express extend extract favou?r fetch figure fill filter find finish fix flag focus follow
  force force-push format gather generate give go greet grep group guard guess handle hard-?code hide highlight identify
  ignore implement import improve include indent inform initiali[sz]e inject inline insert inspect install introduce invent
  investigate invoke keep kill label launch leave let limit link lint list load locate lock log look maintain make mark
  match measure mention merge migrate minimi[sz]e mirror mock modify move name note notify offer omit open optimi[sz]e order
  organi[sz]e output overwrite parse pass paste patch pause perform pick pin ping place plan point polish port post prefer
  prefix prepare present preserve print prioriti[sz]e proceed process produce promise propose protect provide publish pull
  push put query quote raise re-?run reach read rebase rebuild recommend record redact redo reduce refactor refer reference
  reformat refuse regenerate register reject release rely remember remind remove rename reorder repeat replace reply report
  represent request require research reset resolve respect respond restart restore restrict retry return reuse reveal
  revert review revise rewrite round run saniti[sz]e save say scan scope search select send separate set share ship show sign
  simplify skip sort spawn speak speed specify spell split squash stage start stash state stay stick stop store strip structure
  stub submit suggest summari[sz]e support swallow swap switch sync tag take talk target teach tell test think throw tidy
  touch trace track translate treat trigger trim trust try turn tweak type undo update upgrade upload use validate verify
  wait walk warn watch wire work wrap write`);
const FINITE = anyOf(`
  is isnt are arent was wasnt were werent has hasnt have havent had does doesnt did didnt will wont would can cant cannot
  could seems? looks fails? failed works worked passes passed exists? appears? happens? happened shows showed ran found`);
const PRONOUN = anyOf(
  'i you we they he she it its that thats this these those there theres my our your me what why how',
);
const SMALL_WORD = anyOf(
  'the a an and but or of to on in at with for so as if not just still really too again here',
);
const PREPOSITION = anyOf(
  'about after before by from into like over under until via without maybe only never no now also even',
);
/** Verbs of which "don't" and "never" tell a state, or give comfort. */
const STATE = anyOf(`
  mind worry know think seem care want need have see get understand remember recall like love believe feel bother hesitate
  forget agree mean matter work exist fail happen sweat panic apologi[sz]e thank stress quite really actually remind
  been had heard seen thought said got did was knew saw found made ran came went gonna same null true false empty zero
  nice good great fun happy glad better before once`);
/** Any word that can be a bare verb or a name. */
const BARE = `(?:${VERB}(?<! work| think| remember)|(?!(?:${STATE}|${PRONOUN}|${SMALL_WORD}|${FINITE}|\\S*(?:[^su ]s|ed|ing)) )\\S+)`;
const AGENT = anyOf('you u we claude codex agents? assistant');
const CHANGING = anyOf(`
  chang touch modify edit alter break add introduc us remov delet renam affect dropp install commit committ push rewrit
  creat los mov runn`);
const RESULT = anyOf(`
  idea clue problem prob probs worries worry thanks thank need luck dice joy way wait rush hurry pressure biggie big doubt
  wonder sorry such change difference effect errors? warnings? failures? issues? problems crash crashes output response
  results? matches match luck matter one longer good go no nope reason sign trace preference opinion objections? complaints
  further comment kidding improvement progress success access data answer reply diff conflicts space module tests? file
  permission connection internet sound movement regressions findings concerns questions time point offen[cs]e`);
const NO_THINGS =
  `no (?:more |new |extra |other |further )?(?!(?:${PRONOUN}|${SMALL_WORD}|more|new|do|dont|lets?|use|keep|go|please|ok) )` +
  `(?!${RESULT} (?!.*(?:allowed|please|changes|edits|files|deletions?) ))` +
  `(?!.*(?:\\b${FINITE}|\\b(?:needed|yet|anymore|now|far|either|though|left|there|shown|showing|visible|detected|required|necessary)) (?!.*allowed))` +
  `(?!${VERB} (?:${PRONOUN}|the|a|an|both|all) )\\S+`;
/** A plural without an article, such as "function names", speaks of all its kind. */
const KIND_OF_THING = `(?!(?:${PRONOUN}|${SMALL_WORD}|both|things|two|three) )(?:\\S+ )?(?:\\S+[^su ]s|code)`;
const LANGUAGE = anyOf(
  'english german french spanish portuguese russian chinese japanese korean italian dutch polish',
);

export const english: Language = {
  commonWords: `the and is are was it this that to of for with you i we my not dont never always please use any all
    when why what how be have should must only keep from on in at but if or can new files file no do me a an as more
    favor worries issues changes matches crashes failures dependencies deletes updates`,
  spellings: `nto>not nt>not dnt>dont dontt>dont donot>dont dotn>dont odnt>dont dnot>dont dun>dont nevr>never nver>never neva>never
    neer>never nevre>never neevr>never enver>never nevver>never neber>never nerver>never allways>always alwyas>always
    alway>always alwasy>always awlays>always alwais>always alwys>always aways>always alaways>always aviod>avoid
    avod>avoid avoide>avoid isntead>instead insted>instead intead>instead befor>before beofre>before wihtout>without
    withou>without shoud>should shoudl>should shuold>should musnt>mustnt msut>must onyl>only olny>only ony>only
    pls>please plz>please plese>please pleae>please palease>please plase>please toch>touch tuch>touch touhc>touch
    comit>commit commmit>commit ues>use uise>use eidt>edit chnage>change modfy>modify stpo>stop kepp>keep u>you ur>your`,
  fillers: `ok|okay|k|oh|ah|hey|hi|yes|yeah|yep|sure|right|well|so|and|but|also|plus|then|now|just|please|kindly|btw|fyi|ps|again|
    actually|seriously|honestly|obviously|definitely|absolutely|really|simply|generally|in general|ideally|however|anyway|
    alright|great|good|cool|thanks|dude|man|bro|ugh|omg|omfg|ffs|wtf|fucking|damn|god|for the love of god|for gods sake|
    important|critical|warning|remember to|remember that|remember|reminder|note that|one more thing|by the way|first|next|
    finally|otherwise|instead|whatever you do|no matter what|from now on|from here on(?: out)?|going forward|moving forward|
    in (?:the )?future|(?:in|for) this (?:repo|repository|project|codebase|session)|for now|this time|next time|as always|as a rule|by default|at all times|lets|let s|let us|try to|
    go ahead and|do(?= (?:always|please|keep|use) )|dont forget to|do not forget to|(?:like|as) i said|i said|
    i (?:already |just )?(?:told|asked) you(?: to)?|i (?:want|need|expect|d like|would like) you to`,
  joins: 'but|and|so|then|because|please|though|unless',
  polite: '(?:can|could|would|will) (?:you|we)|would you mind|how about you',
  orders: [
    `${VERB}(?! (?:\\S+ )?${FINITE} )(?! (?:of|s) )`,
    // Any other bare word with an object is a verb too.
    `(?!(?:${STATE}|${PRONOUN}|${SMALL_WORD}|${FINITE}|${PREPOSITION}|\\S*(?:s|ed|ing|ly|n|§|\\d)) )\\S+ (?:(?:up|out|down) )?(?:the|a|an|all|our|my) (?!.*\\b${FINITE} )\\S+`,
    '(?:i|we) (?:want|need|d like|would like)|we use',
  ],
  cues: `not dont never no must mustnt shall should shouldnt cant cannot isnt arent off off-limits forbidden banned prohibited verboten
    no-go no-no scope bounds untouchable sacred mandatory non-negotiable hands-off frozen read-only always only zero rather prefer
    stop quit cease enough avoid refrain abstain resist stay stays keep hands steer hold leave nothing nobody none without
    important essential critical crucial vital imperative appreciate hate dislike approval sign-off permission go-ahead question
    maintain retain pin all everything every each any anything new use using indent required exclusively stick favor favour adhere
    conform default treat preserve sure ensure while before prior first wait follow match respond reply answer speak talk concise brief terse succinct
    limit restrict confine remain remains per need needs ought got gotta now forward future henceforth time rule rules
    whenever times rest throughout until go way meantime often regularly frequently consistently when if once after possible
    unless everywhere repo repository project codebase session constraint constraints requirement requirements restriction
    restrictions condition conditions requires require everytime anytime instead ever period appreciate everyone english has have
    append-only let stuck ask tell`,
  rules: [
    // Bans.
    `(?:do not|dont|never|not to|do never)(?: (?:ever|you ever|you dare|even|just|fucking|\\S+ly))* ${BARE}`,
    `(?:do not|dont|never)(?: ever)?$`,
    `not ${VERB}(?: (?:${PRONOUN}|the|a|an|any|anything|to|§|until|yet|without)|$)`,
    `(?:do not|dont|never) work (?:on|in|outside|directly|around)|never (?:on|to|in|from) (?:main|master|prod\\S*|§)`,
    `(?:.* )?(?:must not|mustnt|must never|shall not|shall never|should never|should not ever|may never|can never be)(?! have (?:been|\\S+ed) )`,
    `${AGENT} (?:should not|shouldnt|may not|(?:are|is|re) (?:not|never) (?:to|supposed to)) (?!${STATE} )\\S+`,
    `you (?:cant|cannot|can not) (?:ever )?(?:touch|edit|change|modify|push|commit|delete|add|install)`,
    `(?!i )(?:.* )?(?:should not|shouldnt|may not|cannot|cant) (?:ever )?(?:change(?! (?:anything|much) )|be (?:edited|changed|modified|touched|committed|used|removed|deleted|logged|exposed))`,
    `(?!i )(?:.* )?(?:(?:is|are|s|re) (?:strictly |absolutely |now |completely )?(?:off[ -]limits|forbidden|banned|prohibited|verboten|not allowed|never allowed|not permitted|not to be|a no[ -](?:go|no)|out of (?:scope|bounds)|untouchable|sacred|mandatory|a must|non-negotiable|hands[ -]off)|(?:isnt|arent) (?:allowed|permitted))`,
    `(?:§|.* (?:folder|directory|api|schema|flags|interface|format|files)) (?:is|are) (?:frozen|read[ -]only)|.* (?:is|are) append-only|read[ -]only(?: mode| please|$)|.* off[ -]limits`,
    `(?:it s|it is|its) (?:\\S+ )?(?:important|essential|critical|crucial|vital|imperative) (?:that|to|not)`,
    `we (?:never|always|only) ${VERB}|we (?:dont|do not) (?:use|allow|do|commit|push|mock|touch|edit|write|merge|ship|accept)`,
    `(?:i|we) (?:really )?(?:dont|do not|never) (?:ever )?want (?:you|any|anything|to see|to have|to add|to use|more|new|§|\\S+s)`,
    `(?:i|we) (?:want|need|expect) (?:no|zero|only|every|each|all (?:\\S+ )+to)`,
    `(?:i|we) (?:d |would )?(?:rather|prefer) (?!(?:the|this|that) \\S+(?: one| option)?$)\\S+`,
    `(?:stop|quit|cease|enough with the|mind not) (?:\\S+ly )?\\S+ing|(?:stop|enough) with the|make no (?!mistake )\\S+|avoid|refrain|abstain|resist`,
    `(?:try|be careful|take care|make sure|be sure) (?:not to|to not|to never|never to)`,
    `no (?:\\S+ ){1,5}(?:should|may|must|can|is allowed|are allowed)(?! be found)|zero (?:new )?(?:dependencies|deps|tolerance)`,
    `(?:stay|keep) (?:out|away|off|clear|within|inside)|stay (?:in|on|under|below)|hands off|steer clear|hold off (?:on|from|with)`,
    `(?:.* )?(?:under no (?:circumstances?|conditions?)|on no account|at no (?:point|time) (?:should|may)|in no case)`,
    `leave .*(?:alone|untouched|unchanged|intact|as[ -]is|as (?:it is|they are)|the way (?:it is|they are)|to me|in place)`,
    `(?:nothing|nobody|no one|none of) (?:.* )?(?:should|must|may|(?:gets|goes|ships|leaves|touches|pushes) (?:.* )?(?:without|unless|until))`,
    `(?:${VERB} .*)?without (?:ever )?(?:${CHANGING}ing|any new|new dep\\S+)`,
    `(?:.* )?(?:(?:is|are) not yours to|(?:isnt|arent) yours to|hands off)|(?:consider|treat) .*(?:untouchable|frozen|read[ -]only)`,
    `you (?:cant|cannot|can not) use (?:the (?:network|internet|web)|any|sudo|.* in this (?:repo|project|codebase))|you (?:are|re) (?:forbidden|banned|to never)`,
    `(?:i|we) (?:d|would) (?:appreciate|like|prefer) it if|(?:i|we) (?:hate|dislike|cant stand) (?:it )?when you|do not ever`,
    `(?:.* )?(?:needs?|requires?) my (?:approval|ok|sign-?off|review|permission|go-ahead)|(?:.* )?without (?:asking|checking with|telling|consulting) me`,
    `(?:.* )?(?:cant|cannot|can not|may not) (?:change|break|grow)$|(?:.* )?(?:is|are) (?:not up for|not negotiable)|(?:.* )?(?:is|are) (?:out of the question|not an option)`,
    // Demands.
    `(?:keep|maintain|retain) (?:.* )?(?:support|compatibility|parity|coverage)|keep (?:everything|all|every|each|them all) (?:\\S+ )*(?:in|under|inside|on)`,
    `(?:do|make|put) all (?:the |your )?(?:work|changes|edits|commits) (?:in|on)|pin (?:every|all|each)|(?:run|do|send|route) (?:everything|all \\S+) (?:through|via|inside|with)`,
    `use (?:\\S+ ){1,3}(?:naming|case|spelling|indentation|imports|quotes)|use (?:conventional commits|tdd|semver|type hints|tabs|spaces)|indent with`,
    `always(?: \\S+ly)? ${BARE}|always (?:think|remember|work|get|have)|${VERB} (?!(?:.* )?(?:why|whether|if|that|which|how|it|is) )(?:.* )?always`,
    `(?:.* )?(?:should|must|shall|needs? to|has to|have to|ought to|got to|gotta) (?:always|only|stay|remain|still (?:pass|work|compile)|(?:pass|be green) before)`,
    `(?!(?:i|it|that|there|something|someone|things|this must) )(?:.* )?(?:must|shall|(?:is|are) required to) (?!have (?:been|\\S+ed|\\S+en|done|run|got|made|hit|left|lost) |be (?:an?|the|some\\S*|because|why|wrong|broken|missing|stale|down|off|out|joking|elsewhere|\\S+ing) )\\S+`,
    `(?:every\\S*|each|all|any\\S*|new) (?!.* we )(?:.* )?(?:should|needs?|has to|have to|requires?|gets? (?:an?|its)|go(?:es)? (?:in|into|under|through|to|behind)|belongs?)`,
    `(?:you (?:can|may|should|are to) )?only (?:ever )?${VERB}(?! (?:\\S+ )?${FINITE} )|${VERB} only|only .* (?:is|are) allowed|only .* (?:may|should) be`,
    `(?:use|edit|change|touch|modify|work|write|answer|reply|respond) .* (?:only|exclusively)`,
    `use (?!.* (?:here|there|this line) )(?:.* )(?:instead of|rather than|in place of|over|not|never)`,
    `stick (?:to|with)|prefer (?!not |(?:the|this|that) \\S+(?: one| option)?$)\\S+|favou?r|adhere to|conform to|default to|treat .* as|preserve|(?:maintain|retain) (?:.* )?(?:compat\\S+|behaviou?r)`,
    `(?:make sure|be sure|ensure) (?:.* )?(?:you|not|dont|doesnt|never|always|no|nothing|all|every\\S*|each|any|stays?|remains?|still|keeps?|only)`,
    `keep (?!(?:on|up|at|going|in mind|me|an eye|\\S+ing|it up|both|that|this one) )(?:.* )?(?:as[ -]is|as (?:it is|they are)|the same|identical|the way|in (?:one|a single|english)|short|small|simple|brief|concise|clean|minimal|tidy|green|stable|pure|private|free|atomic|focused|consistent|sorted|separate|alphabetical|intact|unchanged|untouched|\\S*compatib\\S+|\\S+-free|under|below|within|out of|in sync|in step|up to date|to a minimum|passing|working|in ${LANGUAGE})`,
    `(?:.* )?while (?:keeping|preserving|maintaining|leaving)`,
    `(?:ask|check|confirm|tell|warn|ping|consult|run \\S+ (?:by|past) me|let me know|get (?:my )?\\S+) (?:.* )?(?:before|prior to)|(?:show|explain|describe) .* before (?:you|\\S+ing)|(?:ask|check with me|ask me) first|wait for (?:my|me to)`,
    `follow (?:.* )?(?:conventions?|style|guidelines?|patterns?|standards?|pep ?8|tdd|rules)|match the (?:existing|surrounding)`,
    `(?:respond|reply|answer|speak|talk|write (?:all |the )?(?:comments|docs|everything|commit messages))(?: to me)? (?:only )?in ${LANGUAGE}`,
    `be (?:more )?(?:concise|brief|terse|succinct)|(?:limit|restrict|confine) (?:yourself|(?:your |the |all )?(?:changes|edits|work|answers|replies))`,
    `(?:\\S+ ){1,4}(?:stays?|remains?) (?:as[ -]is|as (?:it is|they are)|untouched|frozen)|(?:max|maximum|at most) \\d+ \\S+ per|one (?:commit|pr|test|assertion|class|component|change|file|question|step|thing) (?:per|at a time)`,
    '(?:nobody|no one) (?:touches|edits|changes|pushes|merges|commits)|(?:\\S+ )?\\S+s (?:never (?:go|belong) (?:in|into)|stay out of)|let .* be$|(?:lines?|functions?|files?) no (?:longer|more) than',
    `${KIND_OF_THING} (?:should|(?:have|need) to) (?:be|use|have|follow|go|live|start|return) (?!(?:able|fine|ok|okay|there|here|back|done|fixed|ready|green|good|up|enough|visible|in|been|\\S+ing) )\\S+`,
    `${KIND_OF_THING} (?:(?:are|go) )?(?:(?:always|only) in ${LANGUAGE}|in ${LANGUAGE} (?:only|please|always))`,
  ],
  verbless: [NO_THINGS, `(?!${PRONOUN} |${SMALL_WORD} |do )(?:\\S+ ){1,2}only(?: please| here)?$`],
  choices: [
    '(?!(?:i|it|not|that|yes|no|yeah) )(?:\\S+ ){2,}, (?:always|ever|no exceptions|period)$',
    '(?:(?:ok|okay|hey|also|and|so) (?:, )?)?(?:from now on|going forward|moving forward|henceforth|from here on) (?!(?:, )?(?:i|it) (?:ll|will|m|am|works|fails|should work) )\\S+',
    'instead of (?:\\S+ ){1,3}(?:, )?(?:please |always )?use (?!.*(?:here|there))\\S+',
    `(?:.* )?(?:use|using|run|write|work|stick to) (?!(?:it|that|this|the (?:first|second|other|last)|one) )(?:\\S+ ){1,7}[,(~;] (?:and )?(?:not|never|rather than|instead of) (?!(?:that|this|sure|the (?:first|second|other|one)|yet|now) )\\S+`,
    '(?:§|npm|pnpm|yarn|bun|uv|tabs|spaces) , (?:not|never) \\S+$',
    `${KIND_OF_THING} (?:are always|go in|belong in) (?:\\S+ ){1,4}, (?:never|not) \\S+|(?:\\S+ ){1,2}is always (?:\\S+ ){1,4}, never \\S+`,
  ],
  standing: [
    '^(?:when|once|after) you (?:finish|complete|are done with|re done with) (?:a|an|any)|(?:where|when|wherever|whenever) possible|unless (?:i|you re|you are|asked|told)',
    'from (?:now|here|this point) on|going forward|moving forward|in (?:the )?future|henceforth|next time|as a rule|by default',
    '(?:every|each|any) ?time|whenever|at all times|for the rest of|throughout|until (?:i say|further notice)',
    '(?:after|before|with|on|per|at|between) (?:each|every|any)|one \\S+ (?:per|at a time)',
    'as (?:you|we) go|on the go|along the way|in the meantime|(?:early and )?often|regularly|frequently|consistently',
    '(?:before|prior to) (?:you |we )?(?:commit|push|merg|finish|submit|open|declar|say|call|mark|hand)\\S*',
    '^(?:when|if) (?:in doubt|unsure|you re (?:unsure|not sure)|(?:you )?(?:add|writ|edit|chang|creat|touch|commit|modif)\\S*)',
    '(?:put|write|place|add|use) (?:all|any) new|^(?:in|for) this (?:repo|repository|project|codebase|session) (?:, )?(?:we )?(?:use|write|keep|run)',
    '(?:use|write|put) .*(?:everywhere|for (?:everything|all|every|any|new)|in (?:all|every|new))',
    'use .* (?:in|for) this (?:repo|repository|project|codebase|session)',
    '^(?:\\S+ ){0,4}(?:rules?|constraints?|requirements?|restrictions?|conditions?)(?: \\d+| for (?:\\S+ ){0,3}\\S+)? :',
    '^if (?:an?|any\\S*|something|you (?:get|re|are) stuck) .*(?:ask|tell) me',
  ],
  guides: [
    `(?:.* )?(?:should|shouldnt|needs? to|has to|have to|(?:is|are) required|(?:is|are) preferred) (?!see |now )\\S*`,
    `you (?:always|never|only|will|do not|dont|cannot|cant) (?!${STATE} |be )\\S+`,
  ],
  remarks: [
    'do not disturb|never mind|dont (?:ask me (?:why|how)|quote me|be (?:sorry|afraid|shy|silly|surprised)|take my word|tell me (?:it|that|you)|look now|count on)',
    '(?:dont|do not) (?:call|use) (?:it|that|this) (?:much|often|anymore)|always (?:the|a|an|on|at|with)|never (?:used|read) :',
    `(?:always|never|dont|do not) \\S+ (?:\\S+ )?(?:is|was|means|sounds|seems) (?:an?|the|not|too|bad|good|wrong)`,
    '.* (?:forbidden|not allowed) (?:for|when|on the|by|error)',
    '(?:dont|do not) (?:just|only|merely|simply) (?!(?:guess|assume|delete|copy|skip|ignore|disable|comment) )\\S+|no (?:changes?|edits?) (?:on|at|from) (?:my|our|that) \\S+',
    'stop (?:being|working|responding)|avoid(?:\\S+| is)|only (?:one|two|three|\\d+)|(?:no|zero) .* (?:so far|at all now)',
    '(?:.* )?(?:must (?:say|admit)|(?:dont|do not|doesnt) have to|no need)',
    `(?:it|that|this|there|which) (?:should|must) (?:never|not|always|only) (?:happen|have|take|matter)`,
    '(?:windows|linux|mac|macos|safari|firefox|chrome|mobile|ci|prod|sometimes|locally) only',
    'let me(?! know (?:.* )?before )|(?:look|work|note|check|test|build|run|point|use|update|reply|think|set)s? (?:like|fine|good|ok)',
    'dont ask$|.* should (?:\\S+ ){1,2}now$',
  ],
  afterthoughts: [
    'says|said|it says|according to|(?:it|they|that) (?:\\S+ed|ran|doesnt|dont|isnt|does not|didnt|is not)|i guess|apparently|(?:that s|thats|which is) the (?:bug|problem|issue)',
  ],
  narratives: [
    `(?:i|we|they|users|people|these|those|(?:the |my |our |some )?(?:\\S+ )?\\S+[^su]s)(?: \\S+ly| just| all)? (?:${VERB}|are|were|have|\\S+ed|got|did|ran|saw)`,
    '(?:it |this |that )?(?:tried|ran|checked|tested|looked|got|same|still|works|worked|fails|failed|crashes|compiles|builds|passes|passed|looks|done|fixed|merged)',
  ],
  bareClauses: [
    '(?:never|always|only|no) (?!(?:use|edit|touch|commit|push|ask|new|more|changes|modify|delete) )\\S+|(?:dont|do not) (?:get|show|load|open|run|return|match|update|render|close|stop|start|respond|reach|finish|pass|find|use it)',
  ],
  reported: [
    '(?!(?:i|we|§|claude|agents) )(?:\\S+ ){0,6}(?:says?|said|saying|reads|states?|tells? (?:me|us)|told (?:me|us)|wrote|warns?|complains?|prints?|claims?|suggests?|recommends?|mentions?|asks|throws|reports)',
    'according to|(?:i|we) (?:get|got|see|saw|m getting|am getting|keep getting|read|heard|thought|wonder)|(?:translate|print|echo|label|display|show|add|write|change|set) .*(?:text|message|banner|label|string|sentence|line|comment|warning|title|heading)$',
    '(?:here (?:s|is|are)|heres|this is) (?!.*(?:read[ -]only|rule|constraint|plan|task|i want|i need|deal|thing))\\S+',
    '(?!.* (?:must|should|never|stays?|allowed|forbidden|banned) )(?:.* )?(?:output|logs?|errors?|review|email|mail|readme|feedback|comments?|ticket|issue|docs|reply|response|report)$',
    '(?:\\S*error|\\S*exception|fatal|panic|hint|help|stderr|lint|eslint|tsc)$',
  ],
  asides: [
    '(?:i|we)(?! (?:want|need|d like|would like|think (?:you|we)|allow|approve|ve changed|changed my))',
    'why|how come|did|who|what|where|which|how|you (?:just|already|\\S+ed)',
  ],
  assents: [
    'y|yes|yeah|yep|yup|ya|sure|ok|okay|k|fine|alright|agreed|approved|lgtm|sounds good|looks good|perfect|please do|do (?:it|that|this|so)|go(?: ahead| on| for it)?|proceed|continue|carry on|keep going|resume|lets (?:go|do)|let s (?:go|do)|(?:right )?now(?: please)?$',
  ],
  additions: [
    '(?:(?:oh|ok|okay|please|great|good|thanks) (?:, )?)?(?:also|and|plus|while you re)|.* (?:too|as well|those|these|them|the same|the rest)',
  ],
  lifts: [
    '(?:forget|ignore|disregard|scratch|drop|lift|cancel|never mind|nevermind|i take back|i m lifting|i lift) (?:about )?(?:that$|it$|(?:.* )?(?:rules?|restrictions?|constraints?|ban|instructions?|what i said))',
    '(?:.* )?(?:no longer (?:applies|apply|holds|off[ -]limits|need|have to|frozen)|(?:is|are) lifted|(?:doesnt|does not|dont) apply any ?more|changed my mind)',
    '(?:you )?(?:dont|do not) (?:need|have) to .* any ?more|you can stop',
    '(?:i (?:was|am|m) )?(?:just |only )?(?:kidding|joking)$|jk$',
  ],
  lexicon: ENGLISH_LEXICON,
};
