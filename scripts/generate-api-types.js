// Writes the types that check the pages' calls, from the OpenAPI documents of the server and the sampler.
// Run it with tsx, or through `npm run api-types`. The builds need none of its output.
import { mkdirSync, writeFileSync } from 'node:fs';
import openapiTS, { astToString } from 'openapi-typescript';
import { pino } from 'pino';
import { buildSamplerApp } from '../sampler/api/app.ts';
import { buildApp } from '../server/api/app.ts';

const FOLDER = new URL('../.cache/api-types/', import.meta.url);

/** openapi-typescript ignores `propertyNames`, and would give a record with fixed keys any string as its key. */
function nameRecordKeys(_, schema) {
  if (!schema?.propertyNames?.enum) return schema;
  const { propertyNames, additionalProperties, ...rest } = schema;
  return { ...rest, properties: Object.fromEntries(propertyNames.enum.map((key) => [key, additionalProperties])) };
}

async function writeTypes(name, app, prefix) {
  await app.ready();
  const document = JSON.parse(JSON.stringify(app.swagger()), nameRecordKeys);
  await app.close();
  const paths = Object.entries(document.paths)
    .filter(([path]) => path.startsWith(prefix))
    .map(([path, operations]) => [path.slice(prefix.length), operations]);
  // A field that has a default may be left out of a request.
  const types = await openapiTS({ ...document, paths: Object.fromEntries(paths) }, { defaultNonNullable: false });
  writeFileSync(new URL(`${name}.d.ts`, FOLDER), astToString(types));
}

// No request is served, so the apps need no store.
const context = { logger: pino({ level: 'silent' }) };

mkdirSync(FOLDER, { recursive: true });
await writeTypes('server', await buildApp(context), '/api/v1');
await writeTypes('sampler', await buildSamplerApp(context, { adminToken: 'unused' }), '/v1');
