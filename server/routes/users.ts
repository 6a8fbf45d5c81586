import { z } from 'zod';
import { changeUser, createUser, resetPassword } from '../../people/manage-users.ts';
import { listUsers } from '../../people/users.ts';
import { pageOf } from '../../core/contracts/common.ts';
import {
  passwordReset,
  userChange,
  userNameSchema,
  userParams,
  userRequest,
  userSchema,
  usersQuery,
} from '../../core/contracts/people.ts';
import type { Api, ApiContext } from '../api/context.ts';

const tags = ['People'];

export function userRoutes(api: Api, { db, clock }: ApiContext): void {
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
