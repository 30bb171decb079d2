import { Sandbox } from '../support/sandbox.mjs';

/** Prints a Markdown table whose first row is its head. */
export function table(title, [head, ...rows]) {
  const line = (cells) => `| ${cells.join(' | ')} |`;
  console.log(
    [`### ${title}`, '', line(head), line(head.map(() => '---')), ...rows.map(line), ''].join('\n'),
  );
}

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export const typicalAndWorst = (times) =>
  [median(times), Math.max(...times)].map((ms) => `${ms.toFixed(0)} ms`);

export async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function medianTime(rounds, work) {
  const times = [];
  for (let round = 0; round < rounds; round++) times.push(await time(() => work(round)));
  return median(times);
}

/**
 * The median of each measurement. They take turns, so that a busy moment costs all of them alike.
 * With `bothWays` every other round runs backwards, since each may leave work behind for the next.
 */
export async function interleaved(rounds, measurements, { bothWays } = {}) {
  const samples = Object.keys(measurements).map((name) => [name, []]);
  for (let round = 0; round < rounds; round++) {
    const order = bothWays && round % 2 ? samples.toReversed() : samples;
    for (const [name, values] of order) values.push(await measurements[name]());
  }
  return Object.fromEntries(samples.map(([name, values]) => [name, median(values)]));
}

export async function inSandbox(work) {
  const box = new Sandbox();
  try {
    return await work(box);
  } finally {
    await box.close();
  }
}

/** For a benchmark that cannot do without it. */
export function dataFolder() {
  if (process.argv[2]) return process.argv[2];
  console.log('Skipped: it needs the data folder.\n');
  return process.exit();
}
