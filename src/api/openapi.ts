import swagger, { type SwaggerTransform } from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import { jsonSchemaTransform, jsonSchemaTransformObject } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { errorSchema } from '../core/contracts/common.ts';
import { ROLES, rolesWith } from '../core/roles.ts';
import { manifest } from '../storage/package-files.ts';
import type { Access, Api } from './context.ts';
import { SESSION_COOKIE } from './session-cookie.ts';

const REFERENCE_PAGE_POLICY =
  "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

const { $schema, ...errorJsonSchema } = z.toJSONSchema(errorSchema);

/** Serves the OpenAPI document of every route added after this, and a reference page for it. */
export async function describeRoutes(app: Api): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'crawlbook', ...manifest },
      components: {
        securitySchemes: {
          token: { type: 'http', scheme: 'bearer' },
          session: { type: 'apiKey', in: 'cookie', name: SESSION_COOKIE },
        },
        // The two libraries each have a type of their own for JSON Schema.
        schemas: { Error: errorJsonSchema as object },
      },
    },
    transform: describeRoute,
    transformObject: jsonSchemaTransformObject,
  });

  app.get('/api/v1/openapi.json', { config: { access: 'signed_in' }, schema: { hide: true } }, () => app.swagger());

  await app.register(async (scope) => {
    scope.addHook('onRoute', (route) => {
      route.config = { ...route.config, access: 'signed_in', isPage: /^\/api\/docs\/?$/.test(route.url) };
    });
    await scope.register(swaggerUi, {
      routePrefix: '/api/docs',
      staticCSP: REFERENCE_PAGE_POLICY,
      theme: { title: 'crawlbook API' },
      uiConfig: { layout: 'BaseLayout', deepLinking: true },
    });
  });
}

const describeRoute: SwaggerTransform = (input) => {
  const { schema, url } = jsonSchemaTransform(input);
  const access = input.route.config?.access;
  if (!schema || !access) return { schema, url };
  const roles = rolesOf(access);
  return {
    url,
    schema: {
      ...schema,
      description: [schema.description, roles ? `Roles: ${roles.join(', ')}.` : 'Needs no credential.']
        .filter(Boolean)
        .join('\n\n'),
      security: roles ? [{ token: [] }, { session: [] }] : [],
      ...(roles && { 'x-roles': roles }),
      response: {
        ...(schema.response as object | undefined),
        default: { description: 'An error', $ref: '#/components/schemas/Error' },
      },
    },
  };
};

function rolesOf(access: Access): readonly string[] | null {
  if (access === 'public') return null;
  return access === 'signed_in' ? ROLES : rolesWith(access);
}
