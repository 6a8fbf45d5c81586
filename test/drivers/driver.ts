import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll } from 'vitest';

const built = (...path) => join(process.env.TEST_DRIVERS, ...path);
const java = (jar) => [
  ...['java', '-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-cp'],
  [built('java'), built('java', jar), built('java', 'slf4j.jar')].join(delimiter),
  'Main',
];

const PROGRAMS = {
  python: [built('python/bin/python'), join(import.meta.dirname, 'python/main.py')],
  jdbc: java('current.jar'),
  metabaseJdbc: java('metabase.jar'),
  go: [built('go')],
};

/**
 * Runs one of the programs beside this file for the tests of a block. It reads a command a line, with tabs between
 * the words, and answers each with a line of JSON: the `rows` as the driver gave them, or its `error`.
 */
export function useDriver(name) {
  let child;
  let closed;
  let answers;
  let log = '';

  beforeAll(async () => {
    const [program, ...options] = PROGRAMS[name];
    child = spawn(program, options, { env: { ...process.env, PYTHONUTF8: '1' } });
    await once(child, 'spawn');
    closed = once(child, 'close');
    child.stderr.on('data', (text) => (log += text));
    answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  });
  afterAll(async () => {
    child.kill();
    await closed;
  });

  return async (...words) => {
    child.stdin.write(`${words.join('\t').replaceAll('\n', ' ')}\n`);
    const { done, value } = await answers.next();
    if (done) throw new Error(`The ${name} program ended:\n${log}`);
    const { rows, error } = JSON.parse(value);
    if (error) throw new Error(error);
    return rows;
  };
}
