import { hashOf } from '../../system/hash';
import type { Env, Home } from '../../system/home';

/** Lists the backends that a process descends from, so that a gateway launched by a backend does not launch it again. */
export const LINEAGE = 'META_MCP_INSIDE';

export function lineageMark(home: Home, server: string): string {
  return hashOf([home.configFile, server]).slice(0, 12);
}

export function descendsFrom(env: Env, home: Home, server: string): boolean {
  return env[LINEAGE]?.includes(lineageMark(home, server)) ?? false;
}
