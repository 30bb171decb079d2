import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';

export interface ProcessRow {
  pid: number;
  parent: number;
  group?: number;
  /** Tells this process from a later one with the same pid. On Windows it also sorts by age. */
  started: string;
}

const WINDOWS_QUERY =
  'Get-CimInstance Win32_Process | ForEach-Object ' +
  '{ "$($_.ProcessId) $($_.ParentProcessId) $(if ($_.CreationDate) { $_.CreationDate.ToFileTimeUtc() } else { 0 })" }';

/** By a bare name, Windows would look in the current folder first, and the client's PATH may lack the system's. */
export const windowsProgram = (name: string): string =>
  `${process.env.SystemRoot ?? 'C:\\Windows'}\\System32\\${name}`;

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return '';
  }
}

function linuxRows(pid: number): ProcessRow[] {
  const stat = readProc(pid, 'stat');
  // The name in brackets may hold anything, so fields count from its end.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!stat || fields[0] === 'Z') return [];
  return [{ pid, parent: Number(fields[1]), group: Number(fields[2]), started: fields[19] ?? '' }];
}

/** Reads the output of `ps` or, for Windows, of the query above. */
export function parseTable(text: string, platform: NodeJS.Platform): ProcessRow[] {
  return text.split('\n').flatMap((line): ProcessRow[] => {
    const [pid, parent, third = '', state = '', ...time] = line.trim().split(/\s+/);
    if (!third) return [];
    const row = { pid: Number(pid), parent: Number(parent) };
    if (platform === 'win32') return [{ ...row, started: third }];
    return state.startsWith('Z') ? [] : [{ ...row, group: Number(third), started: time.join(' ') }];
  });
}

/** The living processes; with `pids`, only those. */
export async function processTable(pids?: number[], platform = process.platform): Promise<ProcessRow[]> {
  if (platform === 'linux')
    return (pids ?? readdirSync('/proc').map(Number).filter(Boolean)).flatMap(linuxRows);
  const run = promisify(execFile);
  const options = { timeout: 20_000, maxBuffer: 2 ** 26, windowsHide: true };
  const { stdout } = await (platform === 'win32'
    ? run(
        windowsProgram('WindowsPowerShell\\v1.0\\powershell.exe'),
        ['-NoProfile', '-NonInteractive', '-Command', WINDOWS_QUERY],
        options,
      )
    : run('/bin/ps', ['-axo', 'pid=,ppid=,pgid=,stat=,lstart='], {
        ...options,
        env: { LC_ALL: 'C', TZ: 'UTC' },
      }));
  return parseTable(stdout, platform).filter((row) => !pids || pids.includes(row.pid));
}

/** Whether a process was started with this text in its environment. Only Linux can tell. */
export function carries(pid: number, text: string): boolean {
  return process.platform === 'linux' && readProc(pid, 'environ').includes(text);
}
