import { pathIn } from '../../disk';
import { foldersIn } from '../find-files';
import { pathsNamedBy } from '../from-settings';
import type { Load } from '../load';
import type { Setting } from '../settings';

export interface Plugin {
  name: string;
  folder: string;
  skillFolders: string[];
  servers: Setting;
}

/** A plugin is on once the settings name it, as `name@marketplace`. Of its versions, `local` or the highest counts. */
export function pluginsOf(load: Load, userFolder: string): Plugin[] {
  const { workspace, settings } = load;
  if (settings.at('features', 'plugins').flag() === false) return [];
  return settings
    .at('plugins')
    .entries()
    .flatMap(([id, entry]) => {
      const [name = id, market] = id.split('@');
      const versions = foldersIn(workspace, pathIn(userFolder, `plugins/cache/${market}/${name}`));
      const folder = versions.toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true })).at(-1);
      if (!folder || entry.at('enabled').flag() === false) return [];
      const manifest = load.read(
        ...['.claude-plugin', '.codex-plugin'].map((own) => pathIn(folder, `${own}/plugin.json`)),
      );
      const named = pathsNamedBy(load, manifest.at('skills').last(), folder);
      const servers = load.read(pathIn(folder, '.mcp.json')).at('mcpServers');
      return { name, folder, skillFolders: named.length > 0 ? named : [pathIn(folder, 'skills')], servers };
    });
}
