// The sampler's commands as a user runs them, each with its built-in downloader.
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { runCli, startCli } from '../support/cli.ts';
import { confinedTo } from '../support/corpus/open-corpus.ts';
import { serveCorpus } from '../support/corpus/serve.ts';
import { ADMIN_TOKEN } from '../support/service.ts';

let corpus, env;
beforeAll(async () => {
  corpus = await serveCorpus();
  env = {
    ...confinedTo(corpus),
    CRAWLBOOK_DATA_DIR: await mkdtemp(join(tmpdir(), 'crawlbook-sites-')),
    CRAWLBOOK_ADMIN_TOKEN: ADMIN_TOKEN,
    DATABASE_URL: '',
    SAMPLER_CALIBRATION: '',
  };
});
afterAll(async () => {
  await corpus.close();
  await rm(env.CRAWLBOOK_DATA_DIR, { recursive: true });
});

async function listenForCallback() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const first = once(server, 'request').then(([request, response]) => json(request).finally(() => response.end()));
  return { url: `http://127.0.0.1:${server.address().port}/rules`, first };
}

function readyUrl({ child, finished }) {
  return new Promise((resolve, reject) => {
    let printed = '';
    child.stdout.on('data', (chunk) => {
      const url = /is ready at (\S+)\n/.exec((printed += chunk))?.[1];
      if (url) resolve(url);
    });
    finished.then(({ stderr }) => reject(new Error(`The sampler ended: ${stderr}`)), reject);
  });
}

test('sampler serve finds the client-built section of a site whose home page is static, and calls back', async () => {
  const domain = 'svelte-mixed-zh.test';
  const callback = await listenForCallback();
  const sampler = startCli({}, ['sampler', 'serve', '--host', '127.0.0.1', '--port', '0'], {
    env: { ...env, SAMPLER_CALLBACK_URL: callback.url },
  });
  onTestFinished(async () => {
    sampler.child.kill();
    await sampler.finished;
  });
  const url = await readyUrl(sampler);
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, 'content-type': 'application/json' };

  const submitted = await fetch(`${url}/v1/domains`, {
    method: 'POST',
    headers,
    body: JSON.stringify({ domains: [domain] }),
  });
  expect(submitted.status).toBe(202);
  const rule = { domain, verdict: 'partial', reason_code: 'mixed' };
  expect(await callback.first).toMatchObject(rule);
  expect(await (await fetch(`${url}/v1/domains/${domain}`, { headers })).json()).toMatchObject(rule);

  sampler.child.kill();
  expect(await sampler.finished).toMatchObject({ code: 0 });
});

test('sampler judge prints a verdict with the text that only the browser saw', async () => {
  const { code, stdout, stderr } = await runCli({}, ['sampler', 'judge', 'lit-csr-ko.test'], { env });
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/^lit-csr-ko\.test: csr \(client_built\)\nlanguage ko/);
  expect(stdout).toContain('raw, 0 tokens');
  expect(stdout).toMatch(/rendered, \d{3,} tokens: .*\p{Script=Hangul}/u);
});
