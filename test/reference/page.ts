import { existsSync } from 'node:fs';
import { join } from 'node:path';

export const pageFile = (box) => join(box.dir, 'mcp_servers_and_tools.md');
export const pageOf = (box) => (existsSync(pageFile(box)) ? box.read(pageFile(box)) : '');

/** The part of the page that is about one server. */
export const sectionOf = (box, name) =>
  pageOf(box)
    .split(/^## /m)
    .find((part) => part.startsWith(`${name}\n`)) ?? '';
