import { anyOf, type Language } from './language';

const ORDER = anyOf(`
  us[ea] utiliz[ea] edit[ea] modifi(?:que|ca) alter[ea] mud[ea] mex[ae] to(?:que|ca) apag(?:ue|a) remov[ae] exclu[ai] delet[ea]
  adicion[ea] instal[ea] execut[ea] rod[ea] cri[ea] escrev[ae] faca faz colo(?:que|ca) deix[ea] mantenha suba envi[ea]
  pergunt[ea] respond[ae] revis[ea] corrija consert[ea] implement[ea] atualiz[ea] document[ea] verifique teste leia abra
  mostre explique procure salve siga trabalhe inclua avise peca fale refatore formate commit[ea] comit[ea] de quebre renomeie
  valid[ea] ignore desative reformate respeite preserve confirme
  exponha invente uses facas mexas alteres edites apagues`);
const INFINITIVE = '\\S{2,}(?:ar|er|ir)';
/** After "nao", these endings make an order, but for the common verbs whose plain form ends alike. */
const FORBIDDEN = `(?!${anyOf(`
  \\S+ece consegue abre existe responde deve pode sabe recebe serve sobe corre entende esteve teve houve tive pude soube disse
  segue reconhece resolve depende permite exibe escreve remove imprime atende reproduz \\S*mente que se me de hoje sempre`)} )(?:\\S{3,}e|\\S+(?:screva|mova|meta|ponha|faca|prima|clua|titua|duza))`;

export const portuguese: Language = {
  commonWords: `o os a as um uma de do da dos das que e esta nao nunca sempre por para com sem em no na se me meu mas porque use
    arquivos arquivo nada so apenas antes cada favor tem funciona voce agora jamais deve evite faca mexa tudo todos isso isto
    muito ja sim vez pasta proibido ao inves pra novas altere rode testes mantenha usar somente
    toda todas precisa ter frente diante pode nenhum nenhuma pergunte apagar funcoes commite`,
  fillers: `por favor|pfv|ok|beleza|bom|sim|e|mas|tambem|agora|depois|importante|atencao|lembre-se de|obrigad[oa]|
    a partir de agora|de agora em diante|daqui (?:para|pra) frente|por enquanto|ainda|nao (?:se )?esqueca de`,
  joins: 'mas|e|porque',
  polite: '(?:voce )?(?:pode|poderia)|podemos',
  orders: [`(?:me )?(?!de )${ORDER}`, INFINITIVE, 'quero|preciso'],
  rules: [
    `(?:nao|nunca|jamais|nem)(?: mais)?(?: me| o| a)? (?:${ORDER}|${INFINITIVE}|${FORBIDDEN})`,
    `(?:sempre|so|somente|apenas) (?!de )(?:${ORDER}|${INFINITIVE})`,
    `(?!de )(?:${ORDER}|${INFINITIVE}) (?:.* )?(?:sempre|so|somente|apenas|em vez d\\S+|ao inves d\\S+|no lugar d\\S+|nunca|sem (?:mudar|alterar|mexer|quebrar|usar|adicionar))`,
    '(?:.* )?(?:nao|nunca) (?:deve|devem|devemos)(?! (?:estar|ter|ser (?:isso|nada)) )|voce nao pode|.* nao (?:pode|podem) ser (?:alterad|editad|modificad|mudad)\\S+',
    '(?:.* )?(?:deve|devem|tem (?:que|de)|precisa|precisam) (?:sempre|continuar|ficar|permanecer|manter|passar|usar|incluir)',
    '(?:tod[oa]s?|cada) .* (?:deve|devem|tem (?:que|de)|precisa|precisam)|(?:.* )?(?:proibid[oa]s?|intocave\\S+|obrigatorio|nao e permitid\\S+)',
    `evit(?:e|a|ar)|prefira|par[ea] de ${INFINITIVE}|nada de|em hipotese (?:alguma|nenhuma)|de jeito nenhum \\S+|limite-se|fique (?:longe|fora)`,
    'nao quero (?:que|mais|nenhum\\S*|ver|\\S+s)|sem (?:novas |dependencias|comentarios|emojis|mudar|alterar|mexer)\\S*',
    'deix[ea] .* (?:em paz|como esta\\S*|intact\\S+|quiet\\S+)|mantenha .* (?:igual|intact\\S+|curt\\S+|simples|pequen\\S+|limp\\S+|compativ\\S+|como esta\\S*)',
    '(?:me )?(?:pergunt|avis|consult|pec)\\S* (?:.* )?antes|(?:respond[ae]|fale) em (?:portugues|ingles)',
    '(?:.* )?nao podem? (?:usar|mexer|alterar|editar|apagar|fazer (?:push|commit))|.* nao podem? mudar$|nem pense em',
    '(?:nenhuma?|zero) (?:dependencia|comentario|emoji)\\S* nov\\S+|(?:\\S+ ){1,3}(?:sempre|so|apenas) em (?:ingles|portugues)',
    '(?!falha |funciona |compila |passa )\\S+[ae] (?:os?|as?|este|esta|isso) .*sem (?:mudar|alterar|mexer|quebrar)',
  ],
  choices: [
    '(?:.* )?(?:us[ea]|utiliz[ea]) (?:\\S+ ){1,4}(?:,|e) (?:nao|nunca) \\S+',
    '(?:a partir de agora|de agora em diante|daqui (?:para|pra) frente) (?!.*(?:eu|vou|funciona\\S*|deveria) )\\S+',
  ],
  standing: [
    'a partir de agora|em diante|(?:para|pra) frente|no futuro|(?:toda|cada) vez|sempre que|(?:antes|depois) de cada|apos cada|antes de (?:fazer|commitar|subir|dar|\\S+ (?:algo|qualquer))|para tudo',
  ],
  guides: ['(?:.* )?(?:deve|devem|deveria|precisa|tem que)'],
  remarks: [
    'nao (?:faz (?:sentido|nada|diferenca|mal)|muda|roda|executa|cria|instala|atualiza|responde|envia|deixa|quer)|(?:sempre|so) (?:roda|muda|cria|faz|responde)',
    '.* por que|(?:verifique|veja|confira) se|.* (?:deve|devem) .*agora$',
  ],
  reported: ['(?:\\S+ ){0,5}(?:diz|disse|fala|indica|segundo)|erro$|aviso$'],
  asides: ['eu|por que|o que|quem|como|onde|vou'],
  assents: ['sim|claro|beleza|pode|manda|continue|continua|prossiga|perfeito|agora$'],
  additions: ['e|tambem|alem disso'],
  lifts: ['(?:esquec[ae]|ignor[ea]) (?:isso$|.*(?:regra|restricao|o que eu disse))|.* nao vale mais'],
  lexicon: {
    not: 'nao|evite|evita|evitar|proibid*|pare de|nada de|pergunte antes de',
    'not lasting': 'nunca|jamais|em hipotese alguma|de jeito nenhum',
    'not edit': 'intocave*|em paz|intact*|como esta|fique longe',
    only: 'so|somente|apenas',
    must: 'deve*|tem que|tem de|precisa|deixe|mantenha',
    may: 'ja pode|agora pode|permitido|liberado',
    lasting: 'sempre|a partir de agora|de agora em diante|mais|neste projeto',
    passing: 'por enquanto|ainda|desta vez|dessa vez',
    and: 'e',
    or: 'ou|nem',
    but: 'mas|porem',
    because: 'porque|pois|ja que',
    if: 'se|quando|enquanto|ate|a menos que|depois|durante',
    in: 'em|no|na|nos|nas|para|pra|pro|dentro|ao',
    except: 'exceto|salvo|menos|fora de|fora da|fora do',
    without: 'sem',
    insteadOf: 'em vez de|em vez do|ao inves de|ao inves do|no lugar de|no lugar do',
    before: 'antes de|antes do',
    edit: 'edit*|modifi*|alter*|mud*|mex*|toque*|tocar',
    rework: 'corrij*|consert*|atualiz*|implement*',
    read: 'leia|ler|abra|abrir|olhe',
    remove: 'apag*|remov*|exclu*|delet*',
    add: 'adicion*|crie|criar|nov*|coloque|escrev*',
    use: 'use|usa|uses|usar|utiliz*',
    run: 'execut*|rode|roda|rodar|comando',
    install: 'instal*',
    commit: 'commit*|comit*',
    push: 'push*|suba|subir',
    send: 'mand*|envi*|sobe|publi*|salv*',
    file: 'arquivo|ficheiro',
    anything: 'arquivos|ficheiros|nada|nenhum arquivo',
    folder: 'pasta|diretorio',
    tests: 'testes',
    dependency: 'dependencia*|pacotes|biblioteca*',
    tool: 'ferramenta',
    comment: 'comentario*',
    the: 'o|a|os|as|do|da|dos|das',
    neutral:
      'nenhum*|de|um|uma|por favor|faca|faz|fazer|dar|cada|voce|esta|ser|direto|diretamente|manualmente|quero que|pode|agora|aqui|sem perguntar|sem permissao',
  },
};
