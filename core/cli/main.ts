import { pathToFileURL } from 'node:url';
import { serve } from '../relay/serve';
import { distFile } from '../system/build';
import { messageOf } from '../system/problem';
import type * as Commands from './commands.entry';

// AI tools launch `serve` at every start, so it is answered from this small file; all else loads the commands.
async function main(args: string[]): Promise<void> {
  if (args[0] === 'serve' && !args.some((arg) => /^(--http|--help|-h$)/.test(arg)))
    return serve(args.slice(1));
  const commands: typeof Commands = await import(pathToFileURL(distFile('commands.mjs')).href);
  return commands.run(args);
}

main(process.argv.slice(2)).catch((error: unknown) => {
  process.stderr.write(`meta-mcp: ${messageOf(error)}\n`);
  process.exitCode = 1;
});
