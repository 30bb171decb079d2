// Five jobs, each as a script and as the fewest single calls that the servers allow. Both must give the same answer.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/sandbox.mjs';

export const packagesFolder = join(root, 'node_modules/@modelcontextprotocol');

const range = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const pick = (items, index) => items[(index * 7919) % items.length];

/** Writes the jobs' input files into the project. `single(turn)` sends each list of calls as one round trip. */
export function jobsIn(box) {
  const orders = range(8000, (id) => ({
    id,
    customer: `customer${(id * 31) % 977}@example.com`,
    status: pick(['paid', 'shipped', 'paid', 'refunded', 'open'], id),
    total: ((id * 7919) % 99_991) / 100,
    created: new Date(1.7e12 + id * 3.6e6).toISOString(),
    items: [`sku-${id % 211}`, `sku-${id % 97}`],
  }));
  const ordersFile = box.write('project/orders.json', JSON.stringify(orders));
  const logs = join(box.project, 'logs');
  for (let day = 1; day <= 12; day++) {
    const line = (n) =>
      `2026-03-${day} 10:${n % 60} ${(n * day) % 41 ? 'INFO' : 'ERROR'} ${pick(['api', 'db', 'mail'], n)} request ${n} took ${(n * 37) % 900} ms`;
    box.write(join(logs, `day-${day}.log`), range(300, line).join('\n'));
  }
  const staff = range(
    150,
    (n) => `Person ${n},${pick(['Sales', 'Support', 'Platform'], n)},person${n}@example.com`,
  );
  const staffFile = box.write('project/staff.csv', staff.join('\n'));
  const cities = ['New York', 'Chicago', 'Los Angeles'];
  const manifests = readdirSync(packagesFolder).map((name) => join(packagesFolder, name, 'package.json'));
  const json = JSON.stringify;

  return [
    {
      name: `Largest open orders in a ${(json(orders).length / 1e6).toFixed(1)} MB file`,
      script: `const { content } = await tools.files.readTextFile({ path: ${json(ordersFile)} });
return JSON.parse(content).filter((o) => o.status === 'open').sort((a, b) => b.total - a.total).slice(0, 5).map((o) => o.id);`,
      async single(turn) {
        const [text] = await turn(['files', 'read_text_file', { path: ordersFile }]);
        const open = JSON.parse(text).filter(({ status }) => status === 'open');
        return open
          .sort((a, b) => b.total - a.total)
          .slice(0, 5)
          .map(({ id }) => id);
      },
    },
    {
      name: 'Errors by service in 12 log files',
      script: `const found = await tools.files.searchFiles({ path: ${json(logs)}, pattern: '*.log' });
const { content } = await tools.files.readMultipleFiles({ paths: found.content.split('\\n') });
const counts: Record<string, number> = {};
for (const [, service] of content.matchAll(/ERROR (\\w+)/g)) counts[service] = (counts[service] ?? 0) + 1;
return counts;`,
      async single(turn) {
        const [found] = await turn(['files', 'search_files', { path: logs, pattern: '*.log' }]);
        const [text] = await turn(['files', 'read_multiple_files', { paths: found.split('\n') }]);
        return Object.fromEntries(
          ['api', 'db', 'mail'].map((name) => [name, text.split(`ERROR ${name}`).length - 1]),
        );
      },
    },
    {
      name: 'Import 150 people from CSV into the memory graph',
      script: `const { content } = await tools.files.readTextFile({ path: ${json(staffFile)} });
const rows = content.split('\\n').map((line) => line.split(','));
const teams = [...new Set(rows.map((row) => row[1]))].map((name) => ({ name, entityType: 'team', observations: [] }));
const people = rows.map(([name, , mail]) => ({ name, entityType: 'person', observations: [mail] }));
await tools.memory.createEntities({ entities: [...teams, ...people] });
const made = await tools.memory.createRelations({ relations: rows.map(([from, to]) => ({ from, to, relationType: 'works in' })) });
return made.relations.length;`,
      async single(turn) {
        const [text] = await turn(['files', 'read_text_file', { path: staffFile }]);
        const rows = text.split('\n').map((line) => line.split(','));
        const teams = [...new Set(rows.map((row) => row[1]))].map((name) => ({
          name,
          entityType: 'team',
          observations: [],
        }));
        const people = rows.map(([name, , mail]) => ({ name, entityType: 'person', observations: [mail] }));
        await turn(['memory2', 'create_entities', { entities: [...teams, ...people] }]);
        const relations = rows.map(([from, to]) => ({ from, to, relationType: 'works in' }));
        return JSON.parse((await turn(['memory2', 'create_relations', { relations }]))[0]).length;
      },
    },
    {
      name: `Licences of ${manifests.length} installed packages, saved as a report`,
      script: `const folder = ${json(packagesFolder)};
const { content } = await tools.files.listDirectory({ path: folder });
const lines = await Promise.all(content.split('\\n').map(async (entry) => {
  const file = await tools.files.readTextFile({ path: \`\${folder}/\${entry.slice(6)}/package.json\` });
  const { name, license } = JSON.parse(file.content);
  return \`\${name}: \${license}\`;
}));
await tools.files.writeFile({ path: ${json(join(box.project, 'licences.txt'))}, content: lines.join('\\n') });
return lines.length;`,
      async single(turn) {
        await turn(['files', 'list_directory', { path: packagesFolder }]);
        const texts = await turn(...manifests.map((path) => ['files', 'read_text_file', { path }]));
        const lines = texts.map((text) => JSON.parse(text)).map(({ name, license }) => `${name}: ${license}`);
        await turn([
          'files',
          'write_file',
          { path: join(box.project, 'licences.txt'), content: lines.join('\n') },
        ]);
        return lines.length;
      },
    },
    {
      name: 'Note the warmest of three cities (little data)',
      script: `const all = await Promise.all(${json(cities)}.map(async (location) => ({ location, ...(await tools.everything.getStructuredContent({ location })) })));
const [{ location }] = all.sort((a, b) => b.temperature - a.temperature);
await tools.memory.createEntities({ entities: [{ name: location, entityType: 'city', observations: ['warmest'] }] });
return [location];`,
      async single(turn) {
        const texts = await turn(
          ...cities.map((location) => ['everything', 'get-structured-content', { location }]),
        );
        const degrees = texts.map((text) => JSON.parse(text).temperature);
        const name = cities[degrees.indexOf(Math.max(...degrees))];
        await turn([
          'memory2',
          'create_entities',
          { entities: [{ name, entityType: 'city', observations: ['warmest'] }] },
        ]);
        return [name];
      },
    },
  ];
}
