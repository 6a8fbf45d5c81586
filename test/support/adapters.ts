import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Empty storage of the kind that this test project runs on, as the service's configuration names it. */
export async function provisionStorage() {
  const dataDir = mkdtempSync(join(tmpdir(), 'crawlbook-test-'));
  return {
    config: { dataDir, kafkaTopic: 'crawlbook.run-reports' },
    dispose: async () => rmSync(dataDir, { recursive: true, force: true }),
  };
}
