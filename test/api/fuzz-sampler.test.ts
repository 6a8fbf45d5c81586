import { expect, test } from 'vitest';
import { runSchemathesis, TIME_LIMIT_MS, watchUnreached } from '../support/fuzz/schemathesis.ts';
import { SAMPLER_TOKEN, useSampler } from '../support/sampler.ts';

// Whatever domain is made up, the sampler asks only the mock downloader about it.
const sampler = useSampler({ config: { callbackUrl: undefined } });

test(
  'no request gets a server error, or an answer that the document rules out',
  { timeout: TIME_LIMIT_MS },
  async () => {
    const domains = ['csr.test', 'ssr.test'];
    await sampler.judge(...domains);
    const document = await sampler.get('/openapi.json');
    const { unreached, total } = watchUnreached(sampler.app.server, document);

    const known = { domain: domains, domains: [...domains, 'silent.test'], token: [SAMPLER_TOKEN] };
    const { code, output } = await runSchemathesis({ url: sampler.url, token: SAMPLER_TOKEN, document, known });

    if (process.env.DBG) console.log(output.slice(-900), total, [...unreached].join('\n'));
    expect(code, output).toBe(0);
    expect(unreached.size, `Too few requests got through:\n${[...unreached].join('\n')}`).toBeLessThan(total / 3);
  },
);
