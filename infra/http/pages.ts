import { existsSync } from 'node:fs';
import { join } from 'node:path';
import staticFiles from '@fastify/static';
import swagger, { type SwaggerTransform } from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import type { FastifyContextConfig, FastifyReply, FastifyRequest } from 'fastify';
import { jsonSchemaTransform, jsonSchemaTransformObject } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { errorSchema } from '../../core/contracts/common.ts';
import { AppError } from '../../core/errors.ts';
import { manifest } from '../package-files.ts';
import { policyHeader, type Api } from './server.ts';

const schema = { hide: true };

/** A built dashboard: its files, and one shell for every page, which routes in the browser. */
export async function pageRoutes(
  app: Api,
  folder: string,
  publicPages: string[],
  allowsOutsideImages = async () => false,
): Promise<void> {
  await app.register(staticFiles, { root: folder, serve: false, preCompressed: true });

  async function sendShell(_: FastifyRequest, reply: FastifyReply) {
    if (!existsSync(join(folder, 'index.html'))) {
      throw new AppError('unavailable', 'DASHBOARD_NOT_BUILT', 'The dashboard is not built. Run: npm run build');
    }
    reply.headers(policyHeader({ allowsOutsideImages: await allowsOutsideImages() }));
    // Never a 304, since a cache may keep the policy that it had.
    return reply.header('vary', 'accept-encoding').sendFile('index.html', { etag: false, lastModified: false });
  }

  const open = { config: { access: 'public' }, schema } as const;
  for (const page of publicPages) app.get(page, open, sendShell);
  app.get('/favicon.svg', open, (_, reply) => reply.header('vary', 'accept-encoding').sendFile('favicon.svg'));
  app.get<{ Params: { '*': string } }>('/_app/*', open, ({ params: { '*': file } }, reply) => {
    // The build names these by their content.
    const caching = file.startsWith('immutable/') ? { maxAge: '1y', immutable: true } : {};
    return reply.header('vary', 'accept-encoding').sendFile(file, join(folder, '_app'), caching);
  });
  app.get('/*', { config: { access: 'signed_in', isPage: true }, schema }, sendShell);
}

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

/** The library would apply `produces` to error answers too, and would drop the JSON answer. */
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
