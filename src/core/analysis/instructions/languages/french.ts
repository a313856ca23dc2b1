import { anyOf, type Language } from './language';

const STEM = anyOf(`
  utilis modifi chang touch edit supprim effac ajout install lanc execut cre laiss gard pouss push commit committ demand verifi
  corrig repar implement document test montr expliqu cherch respect travaill parl format renomm pens rest regard refactoris
  valid conserv ignor desactiv reformat nomm merg fusionn deploy prefix typ`);
const ORDER = `(?:${STEM}(?:e|ez|er)|${anyOf('fais faites faire ecris ecrivez ecrire mets mettez mettre reponds repondez lis lisez ouvre suis suivez previens')})(?:-\\S+)?`;
const NEVER = anyOf('pas jamais plus rien aucun aucune que qu');

export const french: Language = {
  commonWords: `le la les un une de des du que et est ne n pas jamais toujours pour avec sans dans je tu vous il ce cette ca mais
    utilise utilisez fichiers fichier rien avant chaque plait merci faut doit doivent evite touche tout tous l d j qu sur au aux
    lieu oui pourquoi uniquement seulement interdit modifie fais en moi desormais nouvelles
    bon c vas-y envoie pousse aucun aucune etre peux`,
  fillers: `s il (?:te|vous) plait|stp|svp|ok|bon|oui|et|mais|aussi|puis|ensuite|maintenant|surtout|important|attention|merci d?e?|
    desormais|dorenavant|a partir de maintenant|a l avenir|pour l instant|n oublie pas de?|pense a|veuillez`,
  joins: 'mais|et|car|parce',
  polite: '(?:peux|pourrais)[ -]tu|(?:pouvez|pourriez)[ -]vous|tu peux|est-ce que tu peux',
  orders: [ORDER, 'je (?:veux|voudrais)|j aimerais'],
  rules: [
    `(?:ne|n) (?:(?:me|le|la|les|l|y|en|lui) )?\\S+(?:e|s|ez) ${NEVER}|ne (?:pas|jamais|plus|rien) \\S+`,
    `${ORDER} (?:.* )?(?:pas|jamais|toujours|uniquement|seulement|exclusivement|au lieu d\\S*|plutot qu\\S*|a la place d\\S*|sans (?:changer|modifier|toucher|casser|ajouter|utiliser))`,
    `(?:toujours|jamais|uniquement|seulement) ${ORDER}`,
    '(?:pas|jamais|plus) d[e]? (?!(?:bol|traces?|message|nouvelles(?: d[eu]|$)|sortie|effet|acces|connexion|inquietude|amelioration|problemes?|soucis?|erreurs?|idee|changement|chance|reponse|resultats?|quoi|panique|difference|\\d+) )\\S+|aucune? (?:nouvel\\S*|modification|commit|commentaire|dependance|\\S+ supplementaire)',
    `(?:.* )?ne (?:dois|doit|doivent|devez|faut) ${NEVER}|faut (?:pas|jamais)|(?:tu n as|vous n avez) pas le droit`,
    '(?:.* )?(?:dois|doit|doivent|devez|faut) (?:toujours|rester|passer|utiliser|imperativement)|(?:chaque|tout|toute|tous|toutes) .* (?:doit|doivent)',
    'evite[rz]?|prefere[rz]?|privilegie[rz]?|arrete[z]? d[e]?|en aucun cas|sous aucun pretexte|(?:.* )?(?:interdite?s?|interdiction|intouchables?|obligatoire)|defense de',
    'je ne veux (?:pas|plus|aucun\\S*)|je veux pas|on (?:n utilise|ne \\S+) jamais|sans (?:changer|modifier|toucher|casser|ajouter)',
    'laisse[z]? .* (?:tranquilles?|tel\\S* quel\\S*|intacte?s?)|garde[z]? .* (?:tel\\S* quel\\S*|intacte?s?|courte?s?|simples?|compatib\\S+)',
    '(?:demande|previens)\\S* (?:.* )?avant|(?:reponds|repondez|parle)\\S* en (?:francais|anglais)',
    '(?:tu|on) (?:ne|n) (?:touches?|modifies?|pousses?|commites?|utilises?|supprimes?) (?:pas|jamais|rien)|hors de question|restez? (?:dans|sur|en dehors)',
    '(?:\\S+ ){1,3}(?:toujours|uniquement) en (?:anglais|francais)|les .* doivent (?:etre|avoir)(?! (?:la|bons?|bonnes?|ok) )',
  ],
  choices: [
    '(?:.* )?utilisez? (?:\\S+ ){1,4}(?:,|et) (?:pas|non|jamais) \\S+',
    '(?:desormais|dorenavant|a partir de maintenant) (?!.*(?:je|j|ca|marche|fonctionne) )\\S+',
  ],
  standing: [
    'desormais|dorenavant|a partir de maintenant|a l avenir|chaque fois|(?:avant|apres|a) chaque|avant de (?:commit|pouss|push)\\S*|quoi que ce soit|systematiquement|partout|au fur et a mesure',
  ],
  guides: ['(?:.* )?(?:doit|doivent|dois|devez|faut|devrait)'],
  remarks: [
    '(?:ne|n) (?:marche|fonctionne|compile|sais|comprends|vois|hesite\\S*|passe|arrive|semble|demarre|charge|repond|trouve|affiche|apparait|existe|peux|pense|crois|suis|inquiete\\S*)|(?:.* )?ne doit pas etre (?:ca|grave)',
    '.* pourquoi|(?:verifie|regarde)z? si|ne change rien (?:au (?:probleme|resultat)|$)',
  ],
  reported: ['(?!j)(?:\\S+ ){0,5}(?:dit|indique|affiche|selon)|erreur$|avertissement$'],
  asides: ['je(?! (?:veux|voudrais))|j ai|pourquoi|qui|comment|ou|qu est-ce'],
  assents: ['oui|ouais|d accord|vas-y|allez-y|continue[z]?|fais-le|parfait|maintenant$'],
  additions: ['et|aussi'],
  lifts: ['(?:oublie|ignore)z? (?:ca$|.*(?:regle|restriction|ce que j ai dit))|.* ne s applique plus'],
  lexicon: {
    not: 'pas|non|aucun*|evite*|interdi*|arrete de|defense de|demande-moi avant de|demande avant de',
    'not lasting': 'jamais|en aucun cas|sous aucun pretexte|plus',
    'not anything': 'rien|aucun fichier',
    'not edit': 'intouchable*|tranquille*|tel quel|telle quelle|intact*',
    only: 'uniquement|seulement|exclusivement|que',
    must: 'dois|doit|doivent|devez|faut|laisse*|garde*',
    may: 'c est bon|feu vert|tu peux|vous pouvez|autorise*|vas-y',
    lasting: 'toujours|desormais|dorenavant|a partir de maintenant|a l avenir|dans ce projet',
    passing: 'pour l instant|pour le moment|encore|cette fois',
    and: 'et|puis',
    or: 'ou|ni',
    but: 'mais',
    because: 'car|parce que|puisque|sinon',
    if: 'si|quand|lorsque|tant que|jusqu|a moins|apres|pendant',
    in: 'dans|sous|sur|a|au|aux|vers|pour|en',
    except: 'sauf|excepte|hormis|hors de|en dehors de',
    without: 'sans',
    insteadOf: 'au lieu de|au lieu d|plutot que|plutot qu|a la place de',
    before: 'avant',
    edit: 'modifi*|chang*|touch*|edit*',
    rework: 'corrig*|repar*|implement*',
    read: 'lis|lisez|lire|ouvr*|regard*',
    remove: 'supprim*|effac*',
    add: 'ajout*|cree*|nouve*|mets|ecri*',
    use: 'utilis*|emploie',
    run: 'lanc*|execut*|commande',
    install: 'install*',
    commit: 'commit*',
    push: 'push*|pouss*',
    send: 'envoi*|envoy*|publi*|valide|enregistre*',
    file: 'fichier',
    anything: 'fichiers',
    folder: 'dossier|repertoire',
    branch: 'branche',
    dependency: 'dependance*|paquets|bibliotheque*|librairie*',
    tool: 'outil',
    comment: 'commentaire*',
    the: 'le|la|les|l|du',
    neutral:
      'ne|n|de|d|des|un|une|il|tu|vous|on|est|sont|etre|fais|faites|faire|chaque|s il te plait|s il vous plait|stp|svp|merci|surtout|directement|a la main|maintenant|ici|sans demander|sans me demander',
  },
};
