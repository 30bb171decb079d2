import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { homeOf } from '../system/home';
import { messageOf } from '../system/problem';

// AI tools launch `serve` at every start, so it is answered from this small file; all else loads the gateway.
async function main(args: string[]): Promise<void> {
  if (args[0] === 'serve' && !args.some((arg) => /^(--http|--help|-h$)/.test(arg))) {
    return (await import('../relay/serve')).serve(args.slice(1));
  }
  const { loadCachedCore } = await import('../loader/load-core');
  const folder = join(homeOf(process.env).dir, 'compiled');
  const isHub = args[0] === '--hub';
  const { parts, saveCache } = loadCachedCore(folder, isHub ? 'hub' : 'cli');
  if (isHub) return (await parts.hub()).runHub(saveCache);
  await (await parts.commands()).run(args);
  // Only a hub makes the folder, so that a command that just looks leaves no trace.
  if (existsSync(folder)) saveCache();
}

main(process.argv.slice(2)).catch((error: unknown) => {
  process.stderr.write(`meta-mcp: ${messageOf(error)}\n`);
  process.exitCode = 1;
});
