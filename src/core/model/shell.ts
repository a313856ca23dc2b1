const READERS =
  /^(?:cat|head|tail|nl|rg|grep|ls|wc|tree|pwd|cd|echo|sort|uniq|cut|awk|jq|stat|sed -n|find(?!.* -(?:delete|exec))|git (?:-C \S+ )?(?:log|diff|show|status|grep|blame|ls-files|rev-parse))(?: |$)/;
const QUOTED = /'[^']*'|"[^"]*"/g;
const HARMLESS_REDIRECT = /\d?>\s*(?:&\d|\/dev\/null)/g;

/** Every part of the command is known to only read. */
export function onlyReads(command: string): boolean {
  if (!READERS.test(command)) return false;
  const bare = command.replace(QUOTED, '_').replace(HARMLESS_REDIRECT, '');
  return !bare.includes('>') && bare.split(/&&|\|\|?|;|\n/).every((part) => READERS.test(part.trim()));
}
