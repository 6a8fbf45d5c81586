import { test } from 'vitest';
import { expectConformance, TIME_LIMIT_MS } from '../support/fuzz/schemathesis.ts';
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

    const known = { domain: domains, domains: [...domains, 'silent.test'], token: [SAMPLER_TOKEN] };
    await expectConformance(sampler, { token: SAMPLER_TOKEN, document, known });
  },
);
