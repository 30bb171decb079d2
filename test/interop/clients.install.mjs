import { join } from 'node:path';
import { npmPackages } from '../support/install.mjs';

const modules = npmPackages(
  '@anthropic-ai/claude-code@2.1.358',
  '@openai/codex@0.177.4',
  '@google/gemini-cli@0.72.0',
  'opencode-ai@1.19.5',
);

const { platform, arch, execPath } = process;
const exe = platform === 'win32' ? '.exe' : '';

/** The command of each real AI tool. Install scripts are off, so two run from their platform packages. */
export const programs = {
  'claude-code': [join(modules, `@anthropic-ai/claude-code-${platform}-${arch}/claude${exe}`)],
  codex: [execPath, join(modules, '@openai/codex/bin/codex.js')],
  gemini: [execPath, join(modules, '@google/gemini-cli/bundle/gemini.js')],
  opencode: [join(modules, `opencode-${exe ? 'windows' : platform}-${arch}/bin/opencode${exe}`)],
};
