import { anyOf, type Language } from './language';

const ORDER = `${anyOf(`
  usa utiliza emplea edita modifica cambia toca borra elimina agrega anade instala ejecuta corre crea escribe haz pon deja
  manten sube pregunta responde contesta revisa arregla corrige implementa actualiza documenta comprueba verifica prueba
  lee abre muestra explica busca guarda sigue trabaja incluye avisa pide habla refactoriza formatea lanza pasa commitea
  valida respeta conserva limpia ordena nombra prioriza confirma consulta devuelve maneja separa
  use utilice haga escriba responda mantenga ejecute`)}(?:me|lo|la|los|las)?`;
const INFINITIVE = '\\S{2,}(?:ar|er|ir)(?:lo|la|los|las)?';
/** After "no", these endings make an order, but for the common verbs whose plain form ends alike. */
const FORBIDDEN = `(?:(?:me|lo|la|le|los|las|les) (?=\\S+ ))?(?:(?!${anyOf(`
  tienes sabes puedes entiendes quieres estas has necesitas crees ves eres haces dices respondes mas las les es antes gracias
  todas muchas olvides preocupes funcionas problemas pruebas errores encuentras recuerdas noticias`)} )\\S+(?:es|as)|${INFINITIVE}|des|use|utilice|toque|edite|modifique|haga|borre|elimine|agregue|anada|instale|ejecute|suba)`;

export const spanish: Language = {
  commonWords: `el la los las un una de del que y es esta no nunca siempre por para con sin en se lo me mi pero porque usa uses
    archivos archivo nada solo antes cada favor hay funciona puedo tengo ahora jamas debes debe evita hagas toques todo todos
    eso esto muy ya si vez lugar compila entiendo pasa deja prohibido a al nuevas instales borres edites modifiques usar
    ese esa este uso toda todas hace falta adelante gracias estoy veo creo sale aparece llega llegan carga arranca sirve tiene importa cero puedes puede vale borrar preguntame manten funciones`,
  fillers: `por favor|porfa|ok|vale|bueno|bien|si|y|pero|ademas|tambien|ahora|luego|ojo|importante|recuerda(?: que)?|gracias|
    (?:a partir de|desde) ahora|de ahora en adelante|en adelante|por ahora|de momento|todavia|aun|no (?:te )?olvides(?: de)?|acuerdate de`,
  joins: 'pero|y|porque|sino',
  polite: 'puedes|podrias|podes|podemos',
  orders: [ORDER, INFINITIVE, 'quiero|necesito'],
  rules: [
    `(?:no|nunca|jamas|ni)(?: mas| jamas)? ${FORBIDDEN}`,
    `(?:siempre|solo|solamente|unicamente) (?:${ORDER}|${INFINITIVE}|debes|puedes|uses|edites|modifiques|toques|cambies)`,
    `(?:${ORDER}|${INFINITIVE}) (?:.* )?(?:siempre|solo|solamente|unicamente|en (?:vez|lugar) de|nunca|sin (?:cambiar|tocar|modificar|romper|usar|anadir|agregar))`,
    '(?:.* )?(?:no|nunca) (?:se )?(?:debe|debes|deben|debemos|deberias|toca|tocan)(?! (?:de|ser|estar|haber) )',
    '(?:.* )?(?:debe|debes|deben|tiene que|tienes que|tienen que|hay que) (?:siempre|seguir|quedar\\S*|permanecer|mantener\\S*|pasar|usar|incluir|llevar|tener)',
    '(?:tod[oa]s?|cada) .* (?:debe|deben|tiene que|tienen que|necesita)|(?:.* )?(?:prohibid[oa]s?|intocables?|obligatorio|no (?:esta|estan) permitid\\S+)',
    `evit(?:a|e|ar)|prefiere|(?:deja|para) de ${INFINITIVE}|nada de|bajo ning\\S+|limitate|cinete|asegurate de (?:no|que .*(?:siempre|siga|sigan|tod[oa]s))`,
    'no quiero (?:que|mas|ning\\S+|ver|\\S+s)|sin (?:nuevas |dependencias|comentarios|emojis|cambiar|tocar|modificar)\\S*',
    'deja .* (?:en paz|como esta\\S*|intact\\S+|sin tocar)|manten\\S* .* (?:igual|intact\\S+|cort\\S+|simples?|pequen\\S+|limpi\\S+|compatib\\S+|como esta\\S*)',
    '(?:pregunta|avisa|consulta|pide)\\S* (?:.* )?antes|(?:responde|contesta|habla)\\S* en (?:espanol|ingles|castellano)',
    'ni se te ocurra|(?:cero|ningun[a]?) (?:dependencia|cambio|comentario|emoji)\\S* (?:nuev\\S+|en)|(?:\\S+ ){1,3}(?:siempre|solo) en (?:ingles|espanol)',
    'no (?:se )?(?:puedes|pueden?) (?:usar|tocar|modificar|cambiar|editar|borrar|hacer (?:push|commit))|.* no pueden? (?:cambiar$|ser (?:modificad|editad)\\S+)',
    'no (?:quiero|queremos) nada',
    '(?!falla |funciona |compila |pasa )\\S+[ae] (?:el|la|los|las|este|esta|esto) .*sin (?:cambiar|tocar|modificar|romper)',
  ],
  choices: [
    '(?:.* )?(?:usa|utiliza|use) (?:\\S+ ){1,4}(?:,|y) (?:no|nunca) \\S+',
    '(?:(?:a partir de|desde) ahora|de ahora en adelante) (?!.*(?:yo|voy|funciona\\S*|deberia) )\\S+',
  ],
  standing: [
    '(?:a partir de|desde) ahora|en adelante|en el futuro|cada vez|siempre que|(?:antes|despues) de cada|antes de (?:hacer|subir|commitear|\\S+ (?:algo|nada|cualquier))|tras cada|para todo',
  ],
  guides: ['(?:.* )?(?:debe|debes|deben|deberia|deberias|hay que|tienes que)'],
  remarks: [
    'no te preocupes|nada de (?:nada|eso)|(?:siempre|solo) (?:pasa|cambia|corre|muestra|abre|sigue|lanza|deja de)|sigue (?:sin|fallando|igual)',
    '.* por que|(?:revisa|mira|comprueba|verifica) si|.* (?:debe|deben) .*(?:ahora|ya)$',
  ],
  reported: ['(?:\\S+ ){0,5}(?:dice|dijo|pone|indica|segun)|advertencia$'],
  asides: ['yo|por que|que|quien|como|donde|voy a'],
  assents: ['si|vale|claro|dale|adelante|hazlo|sigue|continua|de acuerdo|perfecto|ahora$'],
  additions: ['y|tambien|ademas'],
  lifts: ['(?:olvida|ignora) (?:eso$|.*(?:regla|restriccion|lo que dije))|.* ya no (?:aplica|vale)'],
  lexicon: {
    not: 'no|evita|evite|evitar|prohibid*|deja de|nada de|preguntame antes de|pregunta antes de',
    'not lasting': 'nunca|jamas|bajo ningun concepto|bajo ninguna circunstancia',
    'not edit': 'intocable*|en paz|intact*|como esta',
    only: 'solo|solamente|unicamente',
    must: 'debe*|tienes que|tiene que|hay que|deja|manten',
    may: 'ahora si|dale|tienes permiso|ya puedes|ahora puedes|permitido|adelante',
    lasting: 'siempre|a partir de ahora|desde ahora|de ahora en adelante|mas|en este proyecto',
    passing: 'por ahora|de momento|todavia|aun|esta vez',
    and: 'y|luego',
    or: 'o|ni',
    but: 'pero|sino',
    because: 'porque|ya que|pues',
    if: 'si|cuando|mientras|hasta|a menos que|despues|durante',
    in: 'en|a|al|dentro|dentro de|bajo|para',
    except: 'excepto|salvo|menos|fuera de',
    without: 'sin',
    insteadOf: 'en vez de|en lugar de',
    before: 'antes de|antes del',
    edit: 'edit*|modifi*|cambi*|toc*|toqu*|alter*',
    rework: 'arregl*|corrig*|actuali*|implement*',
    read: 'lee|leas|lea|leer|abras|abre|abrir|mires',
    remove: 'borr*|elimin*',
    add: 'anad*|agreg*|crea|crees|crear|nuev*|pongas|escrib*',
    use: 'usa|uses|use|usar|utili*|emple*',
    run: 'ejecut*|corre|corras|correr|comando',
    install: 'instal*',
    commit: 'commit*',
    push: 'push*|subas|sube|subir',
    send: 'subelo|subirlo|subela|envia*|manda*|publica*|confirma*|guarda*',
    file: 'archivo|fichero',
    anything: 'archivos|ficheros|nada|ningun archivo',
    folder: 'carpeta|directorio',
    branch: 'rama',
    tests: 'pruebas',
    dependency: 'dependencia*|paquetes|libreria*|biblioteca*',
    tool: 'herramienta',
    comment: 'comentario*',
    the: 'el|la|los|las|lo|del',
    neutral:
      'ningun*|de|un|una|por favor|haz|hagas|haga|hacer|cada|se|es|esta|estan|directamente|a mano|manualmente|quiero que|puedes|ahora|aqui|sin preguntar|sin permiso|sin mi permiso',
  },
};
