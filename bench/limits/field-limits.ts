const TOO_BIG = /Too big|Too long|Longer than|at most/;

/** Each bound in a JSON Schema: the field's path, the bound, and how to make a whole value with that field at a size. */
function* boundsOf(schema, path, wrap) {
  for (const choice of schema.anyOf ?? []) yield* boundsOf(choice, path, wrap);
  for (const [name, property] of Object.entries(schema.properties ?? {})) {
    yield* boundsOf(property, [...path, name], (value) => wrap({ [name]: value }));
  }
  if (schema.items) yield* boundsOf(schema.items, [...path, 0], (value) => wrap([value]));
  const bound = (limit, make) => ({ field: path.join('.'), limit, make: (size) => wrap(make(size)) });
  if (schema.maxLength) yield bound(schema.maxLength, (size) => 'a'.repeat(size));
  if (schema.maximum < Number.MAX_SAFE_INTEGER) yield bound(schema.maximum, (size) => size);
  // A list's length is checked only once its items pass.
  const item = schema.items?.enum?.[0] ?? (schema.items?.type === 'string' && !schema.items.pattern ? 'a' : undefined);
  if (schema.maxItems && item) yield bound(schema.maxItems, (size) => Array(size).fill(item));
}

function* requestsOf({ paths }) {
  for (const [template, operations] of Object.entries(paths)) {
    const path = template.replace('/api/v1', '').replace('{platform}', 'youtube').replace(/{\w+}/g, '1');
    for (const [verb, { parameters = [], requestBody }] of Object.entries(operations)) {
      const method = verb.toUpperCase();
      for (const { name, schema } of parameters.filter((parameter) => parameter.in === 'query')) {
        for (const bound of boundsOf(schema, [name], (value) => [method, `${path}?${name}=${value}`])) yield bound;
      }
      // Reports have refusals of their own.
      const { 'application/json': json, 'application/x-ndjson': lines } = requestBody?.content ?? {};
      if (json && !lines) yield* boundsOf(json.schema, [], (value) => [method, path, JSON.stringify(value)]);
    }
  }
}

/** Tries every length and maximum that the OpenAPI document states, at the bound and one over. */
export async function tryFieldLimits({ get, send }) {
  const misses = [];
  let count = 0;
  for (const { field, limit, make } of requestsOf(await get('/openapi.json'))) {
    const complaintAt = async (size) => {
      const { status, text } = await send(...make(size));
      if (status >= 500) misses.push(`${make(size)[1].slice(0, 80)} ${field}: ${status}`);
      const details = status === 400 ? JSON.parse(text).error.details : [];
      return (
        Array.isArray(details) && details.find((each) => each.field === field && TOO_BIG.test(each.reason))?.reason
      );
    };
    const [atLimit, over] = [await complaintAt(limit), await complaintAt(limit + 1)];
    if (atLimit || !over || !over.includes(String(limit))) misses.push(`${make(0)[1]} ${field}: ${atLimit || over}`);
    count++;
  }
  if (misses.length > 0 || count === 0) throw new Error(`Of ${count} bounds:\n${misses.join('\n')}`);
  return { status: 400, text: '' };
}
