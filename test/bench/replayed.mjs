import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { scripted } from '../support/scripted.mjs';

/** What real servers answered, from the data folder. Past the last they come again, under numbered names. */
export function recordedServers(data, count) {
  const files = readdirSync(join(data, 'tools')).toSorted();
  return Array.from({ length: count }, (_, at) => {
    const toolsFile = join(data, 'tools', files[at % files.length]);
    const round = Math.floor(at / files.length);
    const { tools, instructions } = JSON.parse(readFileSync(toolsFile, 'utf8'));
    return {
      name: basename(toolsFile, '.json') + (round ? `-${round + 1}` : ''),
      toolsFile,
      tools,
      instructions,
    };
  });
}

/** Entries whose processes give those answers again. */
export const replaying = (box, servers) =>
  Object.fromEntries(
    servers.map(({ name, toolsFile, instructions }) => [name, scripted(box, { toolsFile, instructions })]),
  );
