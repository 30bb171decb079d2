import { win32 } from 'node:path';
import type { Launch } from '../../config/launch';

const RUNNERS = /^(npx|npm|pnpx|pnpm|yarn|bunx|deno|uvx|uv|pipx|dnx|docker|podman|nerdctl)$/;

export function programName(command: string): string {
  return win32
    .basename(command)
    .toLowerCase()
    .replace(/\.(exe|cmd|bat)$/, '');
}

/** Whether a launch may have to download its server first. */
export function mayDownload(launch: Launch): boolean {
  if (launch.kind !== 'stdio') return false;
  const program = programName(launch.command);
  return RUNNERS.test(program === 'cmd' ? programName(launch.args[1] ?? '') : program);
}
