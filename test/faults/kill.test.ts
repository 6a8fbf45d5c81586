import { afterAll, beforeAll, it } from 'vitest';
import { provisionStorage } from '../support/adapters.ts';
import { createLoad } from '../support/faults/load.ts';
import { serviceProcess } from '../support/faults/service-process.ts';

let storage, service, load;

beforeAll(async () => {
  storage = await provisionStorage();
  service = serviceProcess({ config: storage.config });
  await service.start();
  load = await createLoad(service);
});
afterAll(async () => {
  await service?.kill();
  await storage?.dispose();
});

it('loses nothing when killed just after an acknowledgement', async () => {
  load.add();
  await load.send();
  await service.restart();
  await load.expectExact();
});
