import { z } from 'zod';
import { auditQuery, auditRecordSchema } from '../../core/contracts/audit.ts';
import { pageOf } from '../../core/contracts/common.ts';
import {
  issuedTokenSchema,
  passwordReset,
  personalTokenRequest,
  tokenParams,
  tokenRequest,
  tokenSchema,
  tokensQuery,
  userChange,
  userNameSchema,
  userParams,
  userRequest,
  userSchema,
  usersQuery,
} from '../../core/contracts/people.ts';
import { searchAudit } from '../../people/audit.ts';
import { changeUser, createUser, resetPassword } from '../../people/manage-users.ts';
import { issuePersonalToken, issueToken, listTokens, requireUserId, revokeToken } from '../../people/tokens.ts';
import { listUsers } from '../../people/users.ts';
import type { Api, ApiContext } from '../api/context.ts';

const tags = ['People'];

export function peopleRoutes(api: Api, context: ApiContext): void {
  const { db, clock } = context;

  api.post(
    '/tokens',
    {
      config: { access: 'administer' },
      schema: { tags, summary: 'Create a bearer token', body: tokenRequest, response: { 201: issuedTokenSchema } },
    },
    async ({ actor, body }, reply) => reply.status(201).send(await issueToken(db, clock, actor, body)),
  );

  api.get(
    '/tokens',
    {
      config: { access: 'administer' },
      schema: { tags, summary: 'List tokens', querystring: tokensQuery, response: { 200: pageOf(tokenSchema) } },
    },
    ({ query }) => listTokens(db, query),
  );

  api.delete(
    '/tokens/:token_id',
    {
      config: { access: 'administer' },
      schema: { tags, summary: 'Revoke a token', params: tokenParams, response: { 204: z.undefined() } },
    },
    async ({ actor, params }, reply) => {
      await revokeToken(db, clock, actor, params.token_id);
      return reply.status(204).send();
    },
  );

  api.post(
    '/session/tokens',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: 'Create a personal token, which acts as you',
        body: personalTokenRequest,
        response: { 201: issuedTokenSchema },
      },
    },
    async ({ actor, body }, reply) => reply.status(201).send(await issuePersonalToken(db, clock, actor, body.name)),
  );

  api.get(
    '/session/tokens',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: 'List your personal tokens',
        querystring: tokensQuery,
        response: { 200: pageOf(tokenSchema) },
      },
    },
    ({ actor, query }) => listTokens(db, query, requireUserId(actor)),
  );

  api.delete(
    '/session/tokens/:token_id',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: 'Revoke a personal token of yours',
        params: tokenParams,
        response: { 204: z.undefined() },
      },
    },
    async ({ actor, params }, reply) => {
      await revokeToken(db, clock, actor, params.token_id, requireUserId(actor));
      return reply.status(204).send();
    },
  );

  api.post(
    '/users',
    {
      config: { access: 'administer' },
      schema: { tags, summary: 'Create a user', body: userRequest, response: { 201: userSchema } },
    },
    async ({ actor, body }, reply) => reply.status(201).send(await createUser(db, clock, actor, body)),
  );

  api.get(
    '/users',
    {
      config: { access: 'administer' },
      schema: { tags, summary: 'List users', querystring: usersQuery, response: { 200: pageOf(userSchema) } },
    },
    ({ query }) => listUsers(db, query),
  );

  api.get(
    '/user-names',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: 'List the users who can be linked as an owner',
        querystring: usersQuery,
        response: { 200: pageOf(userNameSchema) },
      },
    },
    ({ query }) => listUsers(db, { ...query, onlyEnabled: true }),
  );

  api.patch(
    '/users/:user_id',
    {
      config: { access: 'administer' },
      schema: {
        tags,
        summary: 'Change the role of a user, or disable or enable them',
        params: userParams,
        body: userChange,
        response: { 200: userSchema },
      },
    },
    ({ actor, params, body }) => changeUser(db, clock, actor, params.user_id, body),
  );

  api.post(
    '/users/:user_id/password',
    {
      config: { access: 'administer' },
      schema: {
        tags,
        summary: 'Set the password of a user and sign them out',
        params: userParams,
        body: passwordReset,
        response: { 204: z.undefined() },
      },
    },
    async ({ actor, params, body }, reply) => {
      await resetPassword(db, clock, actor, params.user_id, body.password);
      return reply.status(204).send();
    },
  );
}

export function auditRoutes(api: Api, { db }: ApiContext): void {
  api.get(
    '/audit-log',
    {
      config: { access: 'audit' },
      schema: {
        tags: ['Audit'],
        summary: 'Search the audit log, newest first',
        querystring: auditQuery,
        response: { 200: pageOf(auditRecordSchema) },
      },
    },
    ({ query }) => searchAudit(db, query),
  );
}
