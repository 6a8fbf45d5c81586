// Loaded into the sampler's process, since only there are its built-in downloader's 429s seen. Adds a byte to a file for each.
import { subscribe } from 'node:diagnostics_channel';
import { appendFileSync } from 'node:fs';

subscribe('undici:request:headers', ({ response }) => {
  if (response.statusCode === 429) appendFileSync(process.env.BENCH_REFUSALS_FILE, '.');
});
