import type { Language } from './language';

export const ENGLISH_LEXICON: Language['lexicon'] = {
  not: `nope|nah|not|dont|no|mustnt|shouldnt|cant|cannot|isnt|arent|doesnt|didnt|havent|wont|avoid|stop|quit|refrain from|hold off on|
    hold off|no more|zero|neither|forbidden|banned|prohibited|disallowed|may not|not allowed|not permitted|arent allowed|
    isnt allowed|donts|don ts|ask before|ask me before|ask first before|ask me first before|check with me before|
    confirm with me before|ask for permission before|ask permission before|ask for confirmation before|
    get my approval before|get approval before|ask the user before|skip`,
  'not lasting':
    'never|under no circumstances|under no circumstance|under no condition|on no account|at no point|never allowed',
  'not edit anything': 'read-only|read only mode|no edits|no changes|no modifications',
  'not anything': 'nothing',
  'not edit': `off limits|hands off|your hands off|not yours to change|not yours to edit|not yours to touch|stay out of|keep out of|stay away from|keep away from|steer clear of|alone|untouched|
    unchanged|intact|as is|as it is|as they are|frozen|is read only|are read only|is read-only|are read-only|as read only|
    as read-only|out of bounds|untouchable`,
  only: 'only|exclusively|solely',
  'only edit': `work only in|work only inside|work only within|work only on|stay within|stay inside|stay in|limit changes to|limit your changes to|limit edits to|limit your edits to|
    restrict changes to|restrict your changes to|restrict edits to|restrict your edits to|confine changes to|
    confine your changes to|keep changes within|keep your changes within|keep your changes inside|keep changes inside|
    keep all changes inside|keep all changes within|keep your changes in|keep your edits inside|restrict yourself to|limit yourself to`,
  must: 'must|should|shall|has to|have to|need to|needs to|make sure|be sure|ensure|keep|leave|stay|stays|remain|remains|required',
  may: `is open|is unlocked|no objection|be my guest|go for it|green light|you can|you may|feel free|allowed|permitted|is fine|are fine|s fine|is ok|are ok|s ok|is okay|are okay|s okay|ok to|okay to|
    fine to|free to|fair game|go ahead|you have permission|you have my permission|can be|may be`,
  'may anything':
    'may i|make an exception|whatever you need|whatever it takes|whatever you want|whatever you like|whatever is needed',
  lasting: `always|ever|from now on|from here on|from here on out|going forward|moving forward|in future|in the future|at all times|
    every time|each time|anymore|any more|again|for the rest of this session|for the rest of the session|in this repo|
    in this repository|in this project|in this codebase|for this project|for this repo|in this session|everywhere|for everything|
    under any circumstances|no matter what|whatever you do`,
  passing: `for now|yet|just yet|right now|at the moment|this time|this once|just once|once|for this task|for this one|for this change|
    in this pr|for this pr|for the moment|today|while you do it|while doing it|while you work|while doing this|while you re at it`,
  onRequest: `when asked|when i ask|when i ask you to|when i ask for it|when i say so|when i tell you|when i tell you to|if i ask|if asked|
    when the user asks|when requested|when explicitly asked|when explicitly requested|on request`,
  untilTold: 'until i say so|until i say|until i tell you to|until i tell you|until i ask',
  and: 'and|then|plus|so',
  or: 'or|nor',
  but: 'but|however|though',
  because: 'because|since|so that|as it|as they|cause|otherwise',
  if: 'if|when|whenever|while|until|till|unless|during|after|where|wherever|in case|as long as|provided',
  in: 'in|inside|inside of|under|within|into|to|on|onto|from|at|for|below|beneath',
  except:
    'except|except for|other than|apart from|besides|aside from|outside|outside of|excluding|exception|exceptions|with the exception of',
  without: 'without',
  insteadOf: 'instead of|rather than|in place of',
  before: 'before|prior to|ahead of',
  edit: `edit|edits|edited|editing|touch*|modif*|change|changes|changed|changing|alter|altering|altered|
    update|updates|updated|updating|write to|writing to|write in|mess with|messing with|tamper with|
    work in|work on|working in|work inside|work within|hand-edit*|go near`,
  'edit anything':
    'make changes|make any changes|making changes|making any changes|make edits|make any edits',
  rework: `refactor*|rewrit*|overwrit*|patch|fix|fixing|implement*|apply|tweak|adjust|correct|bump|rename|renaming|move|moving|
    reformat|regenerate|build|finish`,
  read: `read|cat|reading|open|opening|look at|looking at|look in|look into|look inside|view|viewing|access|accessing|peek at|inspect|show|print`,
  // One way of reading, a ban on which leaves the others open.
  'read minor': 'review|explain|check|summarize|summarise|describe|analyze|analyse',
  remove: 'delet*|remov*|erase|erasing|wipe|clean up|get rid of',
  add: 'add|adding|added|creat*|introduc*|insert*|includ*|put|putting|write|writing|new|pull in|bring in|generate|extra|additional',
  use: 'use|using|used|usage of|stick to|stick with|switch to|switch back to|pass|passing|spawn|spawning|launch|call|calling|calls|bypass hooks|skip hooks|bypass the hooks|skip the hooks',
  run: 'run|running|ran|execut*|invok*|command|commands',
  install: 'install|installs|installing|installed',
  commit: 'commit|commits|committing|commiting|committed|check in',
  push: 'push|pushes|pushing|pushed',
  // "Directly" means some branch, and "everything" forbids only the whole.
  'push branch': 'push directly|pushing directly',
  'commit branch': 'commit directly|committing directly',
  'commit minor': 'commit everything|commit all',
  'tests minor': 'all tests|all the tests',
  force: 'force',
  'force push': 'force push|force pushes|force pushing|force pushed|forcepush',
  send: 'send|publish|upload|sync|save|submit|release|deploy|wrap up',
  ship: 'pr|prs|pull request|pull requests|merge request|ship|land',
  file: 'file|script',
  anything: 'anything|files|any file|everything|stuff|contents',
  code: 'code|the code|source code|source files',
  folder: 'folder|folders|directory|directories|dir|tree',
  branch: 'branch|branches',
  origin: 'origin',
  tests: 'test|tests|test suite|test file|test files|specs|unit tests',
  lint: 'lint|linter|linters|linting',
  lockFile: 'lock file|lock files|lockfile|lockfiles',
  dependency:
    'dependenc*|dependanc*|dep|deps|package|packages|library|libraries|libs|crates|gems|npm packages',
  tool: 'tool|tools|mcp|mcp server|server',
  web: 'web|internet|online|web search|web searches|search the web|searching the web|browse the web|search the internet|search online',
  subAgent: 'subagent|subagents|sub agent|sub agents|sub-agent|sub-agents|agents|delegate',
  comment: 'comment|comments|code comments|inline comments',
  emoji: 'emoji|emojis',
  commitMessage: 'commit message|commit messages|in commits|to commits',
  existing: 'existing',
  the: 'the|my|our|your|its|their|it|them|these|following',
  minor: `important|critical|note|rule|rules|warning|first|generated|third-party|external|flag|option|statement|statements|
    type|types|things|what|actions|list|plain|bare|raw|stupid|third party`,
  neutral: `a|an|any|all|each|every|of|you|we|i|me|please|do|does|doing|be|is|are|s|re|get|gets|just|also|ok|okay|oh|
    yes|yeah|hey|btw|actually|now|really|absolutely|strictly|definitely|seriously|simply|even|at all|whatsoever|either|here|directly|
    straight|manually|by hand|yourself|on your own|automatically|remember|reminder|want|told|said|
    try|lets|let s|make|making|made|remote|to github|
    instead|with|treat|thanks|fucking|damn|unless asked|unless i ask|unless i ask you to|
    unless i say so|unless i tell you to|unless i tell you|unless told to|unless told otherwise|unless requested|unless explicitly asked|
    unless explicitly requested|unless i explicitly ask|unless the user asks|unless the user explicitly asks|unless instructed|
    unless asked to|without asking|without permission|without my permission|
    without approval|without my approval|without my ok|without being asked|without confirmation|without checking with me|
    without explicit permission|without explicit approval|dont forget to|do not forget to|for any reason|as package manager|
    as the package manager|for package management|for installs|to install packages|to install dependencies|for installing packages`,
};
