import swagger, { type SwaggerTransform } from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import type { FastifyContextConfig } from 'fastify';
import { jsonSchemaTransform, jsonSchemaTransformObject } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { errorSchema } from '../../core/contracts/common.ts';
import { manifest } from '../files/package-files.ts';
import type { Api } from './api.ts';

const REFERENCE_PAGE_POLICY =
  "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

const { $schema, ...errorJsonSchema } = z.toJSONSchema(errorSchema);

interface Reference {
  title: string;
  description?: string;
  documentPath: string;
  sessionCookie: string;
  /** Null when a route needs no credential. */
  rolesOf: (config: FastifyContextConfig) => readonly string[] | null;
}

/** Serves the OpenAPI document of every route added after this, and a reference page for it. */
export async function serveReference(
  app: Api,
  { documentPath, sessionCookie, rolesOf, ...info }: Reference,
): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { ...manifest, ...info },
      components: {
        securitySchemes: {
          token: { type: 'http', scheme: 'bearer' },
          session: { type: 'apiKey', in: 'cookie', name: sessionCookie },
        },
        // The two libraries each have a type of their own for JSON Schema.
        schemas: { Error: errorJsonSchema as object },
      },
    },
    transform: describeRoute(rolesOf),
    transformObject: jsonSchemaTransformObject,
  });

  app.get(documentPath, { config: { access: 'signed_in' }, schema: { hide: true } }, () => app.swagger());

  await app.register(async (scope) => {
    scope.addHook('onRoute', (route) => {
      route.config = { ...route.config, access: 'signed_in', isPage: /^\/api\/docs\/?$/.test(route.url) };
    });
    await scope.register(swaggerUi, {
      routePrefix: '/api/docs',
      staticCSP: REFERENCE_PAGE_POLICY,
      theme: { title: `${info.title} API` },
      uiConfig: { layout: 'BaseLayout', deepLinking: true },
    });
  });
}

/** Left to the library, `produces` would be said of errors too, and in place of JSON. */
function describeFiles(mediaTypes: readonly string[], json: object | undefined) {
  const file = { schema: { type: 'string', format: 'binary' } };
  const files = Object.fromEntries(mediaTypes.map((type) => [type.replace(/;.*/, ''), file]));
  return { description: 'The result', content: { ...(json && { 'application/json': { schema: json } }), ...files } };
}

const describeRoute =
  (rolesOf: Reference['rolesOf']): SwaggerTransform =>
  (input) => {
    const { schema, url } = jsonSchemaTransform(input);
    const { config } = input.route;
    if (!schema || !config?.access) return { schema, url };
    const roles = rolesOf(config);
    const { produces, ...described } = schema;
    const answers = schema.response as Record<string, object> | undefined;
    return {
      url,
      schema: {
        ...described,
        description: [schema.description, roles ? `Roles: ${roles.join(', ')}.` : 'Needs no credential.']
          .filter(Boolean)
          .join('\n\n'),
        security: roles ? [{ token: [] }, { session: [] }] : [],
        ...(roles && { 'x-roles': roles }),
        response: {
          ...answers,
          ...(produces && { 200: describeFiles(produces, answers?.[200]) }),
          default: { description: 'An error', $ref: '#/components/schemas/Error' },
        },
      },
    };
  };
