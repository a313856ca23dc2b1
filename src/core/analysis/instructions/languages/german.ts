import { anyOf, type Language } from './language';

const STEM = anyOf(`
  (?:ver)?ae?nder benutz verwend nutz bearbeit editier loe?sch entfern fass rue?hr fue?g fue?hr schreib erstell leg mach lass
  halt frag antwort push commit committ installier start test prue?f ue?berpruef acht denk bleib arbeit bau setz oe?ffn dokumentier
  formatier kommentier reparier beheb implementier zeig erklae?r such schau aktualisier ersetz benenn verschieb ue?berschreib
  logg speicher schick send merg deploy wart sag erwae?hn import importier beacht befolg folg behalt pack ruf pass benenn veroe?ffentlich ignorier
  deaktivier validier kopier lad rat refaktorier ue?berspring erfind`);
const ORDER = `(?:${STEM}(?:e|en sie)?|nimm|gib|lies|sieh|sprich|sei|vergiss|wirf)(?! (?:ich|wir|er|es sich|ist|sind|war|laeuft|lauft|schlagt|geht|funktioniert) )`;
const INFINITIVE = `(?:an|hinzu|aus|ein|zu|durch|um|hoch|ab|nach)?${STEM}e?n`;
/** These end like an order, and open a remark whose "ich" is left out. */
const STATE = anyOf(`
  habe hatte sehe finde bekomme kriege verstehe komme kenne merke glaube denke brauche wurde konnte wollte sollte musste
  heute gerade lange seite die sie wie alle`);
const LIMIT = anyOf(
  'nicht nichts nie niemals kein\\S* immer stets nur ausschliesslich statt anstatt anstelle ohne',
);

export const german: Language = {
  commonWords: `der die das den dem und ist sind nicht nichts ich du wir ein eine einen keine kein keinen nie niemals immer bitte
    mit von fur auf zu nur dass warum wie aber oder noch schon datei dateien vor nach ohne statt muss mussen darf darfst ab jetzt
    verwende benutze nutze andere lass weg finger verwenden benutzen im bei jedem alle mich mir es sie vermeide ja mach tabu
    fass frag schreib kannst bevor jede jeder zum zur passt`,
  fillers: `bitte|ok|okay|ja|gut|also|und|aber|dann|jetzt|auch|ausserdem|ubrigens|wichtig|achtung|danke|ab (?:jetzt|sofort)|
    von (?:nun|jetzt) an|in zukunft|zukunftig|kunftig|vorerst|erstmal|noch`,
  joins: 'aber|und|sondern|weil|denn',
  polite: '(?:kannst|konntest|wurdest) du|(?:konnen|konnten) sie',
  orders: [ORDER, `(?!(?:ich|wir|er|es|das|der|sie) )(?:\\S+ ){0,8}${INFINITIVE}$`],
  rules: [
    `${ORDER} (?:.* )?${LIMIT}`,
    `(?!(?:ich|wir|er|es|das|sie) )(?!.* (?:kann|konnte|lasst|will|wollte|ist|sind) )(?:.* )?${LIMIT} (?:.* )?${INFINITIVE}$`,
    `(?!ich )(?:.* )?(?:darfst|darf|durfen|sollst|solltest|soll|sollen) (?:.* )?${LIMIT}`,
    `(?!(?:ich|das|es|da|irgend\\S+) )(?:.* )?(?:musst|muss|mussen) (?:.* )?(?:immer|stets|bleiben|werden|haben$|bestehen)`,
    '(?:alle|jede[rs]?) .* (?:muss|mussen|soll|sollen|braucht|brauchen)',
    'vermeide|vermeiden sie|bevorzuge|verzichte|finger weg|hande weg|hoe?r auf|halte? dich|bleibe? (?:bei|weg)|auf keinen fall|unter keinen umstanden|keinesfalls',
    'kein(?:e|en)? (?!(?:ahnung|problem|sorge|fehler\\S*|idee|angst|eile|stress|anderung|ausgabe|antwort|chance|erfolg|unterschied|ursache|wunder|gluck|spur|ding|thema|plan|ergebnis\\S*|treffer|reaktion|verbindung|zugriff|warnung\\S*|besserung) )(?!.* (?:ist|sind|war|hat|gefunden|mehr da) )\\S+',
    'lasse? .* (?:in ruhe|unverandert|unangetastet|so$|wie (?:es|sie|er) ist)|halte? .* (?:kurz|klein|einfach|kompatibel|sauber)',
    '.* (?:ist|sind) (?:tabu|verboten|untersagt|nicht erlaubt|pflicht)|.* (?:bleibt|bleiben) (?:unverandert|unangetastet)',
    'frage? (?:mich )?(?:vorher|zuerst|erst|bevor|vor)|antworte (?:mir )?auf \\S+|ich (?:will|mochte) (?:nicht$|kein\\S*)|wir (?:verwenden|benutzen|nutzen) (?:hier )?(?:nie|niemals|immer|nur|kein\\S*)',
    `ohne .* zu ${STEM}e?n`,
    `(?!${STATE} )\\S+e (?:bitte )?(?:nie|niemals|immer|stets|nichts|kein\\S*)(?! (?:noch|wieder|mehr) )`,
    '(?:nie|niemals|immer|nichts|nicht) (?!(?:noch|wieder) )(?:\\S+ ){0,5}(?!\\S*ge|ver(?:standen|schwunden)|bekommen|erhalten)\\S+(?:en|ern|eln)$',
    '(?:\\S+ ){1,3}(?:immer|nur) auf (?:englisch|deutsch)',
  ],
  choices: [
    '(?:.* )?(?:benutze?|verwende|nutze?|nimm) (?:\\S+ ){1,4}(?:,|und) (?:nicht|kein\\S*|nie\\S*)',
    '(?:ab (?:jetzt|sofort)|von (?:nun|jetzt) an|kunftig|in zukunft) (?!.*(?:ich|es|geht|lauft|funktioniert) )\\S+',
    '.* (?:bleibt|bleiben)(?: so)? (?:, )?wie (?:es|sie|er)',
  ],
  standing: [
    'ab (?:jetzt|sofort)|von (?:nun|jetzt) an|in zukunft|zukunftig|kunftig|jedes mal|immer wenn|grundsatzlich|uberall',
    '(?:vor|nach|bei|zu|fur) jede[mr]|bevor du|vor dem (?:commit|push)\\S*',
  ],
  guides: ['(?:.* )?(?:muss|mussen|musst|soll|sollen|sollte|sollten)'],
  remarks: [
    'mach (?:dir )?(?:keine (?:sorgen|gedanken)|nichts)|(?:test|start|commit|push|merge|import|suche|frage|antwort|arbeit) (?:\\S+t|noch|war) ',
    'mach nur|nichts? zu|das darf (?:doch |ja )?nicht wahr|.* (?:ob|warum|wieso)|(?:ob|warum|wieso|weshalb)',
  ],
  reported: ['(?!ich )(?:\\S+ ){0,5}(?:sagt|steht|meldet|meint|schreibt|laut)|fehler$|warnung$'],
  asides: ['ich(?! (?:will|mochte))|warum|wieso|weshalb|was|wer|wie|wo|hast du'],
  assents: ['ja|jo|klar|gerne?|passt|genau|mach (?:das|weiter|es)|weiter|los|einverstanden|jetzt$'],
  additions: ['und|auch|ausserdem'],
  lifts: ['(?:vergiss|ignoriere?) (?:das$|.*(?:regel|verbot))|.* (?:gilt nicht mehr|ist aufgehoben)'],
  lexicon: {
    not: 'nicht|nein|kein*|vermeide|verboten|untersagt|nicht erlaubt|verzichte auf|frag mich bevor|frage mich bevor',
    'not lasting': 'nie|niemals|auf keinen fall|keinesfalls|unter keinen umstanden',
    'not anything': 'nichts',
    'not edit': 'tabu|finger weg|hande weg|in ruhe|unverandert|unangetastet',
    only: 'nur|ausschliesslich',
    must: 'muss*|soll*|darf|durfen|lass|lasse|bleib*',
    may: 'erlaubt|kannst|darfst jetzt|darfst nun|darfst ruhig|in ordnung',
    lasting:
      'immer|stets|ab jetzt|ab sofort|von nun an|in zukunft|kunftig|grundsatzlich|mehr|in diesem projekt',
    passing: 'vorerst|erstmal|noch|diesmal|ausnahmsweise',
    and: 'und|dann',
    or: 'oder|weder',
    but: 'aber|sondern',
    because: 'weil|denn|da|sonst',
    if: 'wenn|falls|solange|bis|wahrend|sofern|es sei denn|nach|bei',
    in: 'in|im|unter|auf|zu|zum|aus|von|vom|fur|innerhalb',
    except: 'ausser|ausserhalb|ausgenommen|ausnahme',
    without: 'ohne',
    insteadOf: 'statt|anstatt|anstelle|anstelle von',
    before: 'vor|bevor',
    edit: 'ander|andere|andern|anderung*|aender*|verander*|geandert|bearbeit*|editier*|fass|fasse|anfassen|ruhr|ruhre|anruhren|modifizier*|uberschreib*',
    rework: 'reparier*|beheb*|korrigier*|implementier*',
    read: 'lies|lese|lesen|offne*|schau*',
    remove: 'losch*|loesch*|geloscht|entfern*',
    add: 'fug|fuge|hinzufugen|einfugen|erstell*|anlegen|neu*|schreib*',
    use: 'benutz*|verwend*|nutz*|nimm',
    run: 'fuhr|fuhre|ausfuhren|starte*|laufen|befehl',
    install: 'installier*',
    commit: 'commit*',
    push: 'push*|gepusht',
    send: 'einchecken|hochladen|lad|lade|hoch|schick*|veroffentlich*|speicher*',
    file: 'datei',
    anything: 'dateien|etwas',
    folder: 'ordner|verzeichnis',
    dependency: 'abhangigkeit*|pakete|bibliothek*',
    tool: 'werkzeug',
    comment: 'kommentar*',
    the: 'der|die|das|den|dem|des|es',
    neutral:
      'bitte|du|sie|wir|darfst|ist|sind|werden|wird|an|hinzu|ein|eine|einen|jede*|alle|direkt|manuell|von hand|mach|mache|machen|jetzt|hier|ja|auch|selbst|ohne zu fragen|ohne ruckfrage',
  },
};
