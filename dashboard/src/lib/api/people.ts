import type {
  Caller,
  IssuedToken,
  PasswordChange,
  Token,
  TokenRequest,
  User,
  UserChange,
  UserRequest,
} from '$core/contracts/people';
import { call, endpoint, type Page } from './client';
import type { PageQuery } from './paged-list.svelte';

const userPath = (id: string) => `/users/${encodeURIComponent(id)}`;

export const userList = (query: PageQuery & { keyword?: string }) => endpoint<Page<User>>('/users', query);
export const createUser = (body: UserRequest) => call<User>('POST', '/users', { body });
export const changeUser = (id: string, body: UserChange) => call<User>('PATCH', userPath(id), { body });
export const resetPassword = (id: string, password: string) =>
  call('POST', `${userPath(id)}/password`, { body: { password } });
export const changeOwnPassword = (body: PasswordChange) => call<Caller>('POST', '/session/password', { body });

export const tokenList = (query: PageQuery & { status: 'active' | 'revoked' }) =>
  endpoint<Page<Token>>('/tokens', query);
export const createToken = (body: TokenRequest) => call<IssuedToken>('POST', '/tokens', { body });
export const revokeToken = (id: string) => call('DELETE', `/tokens/${encodeURIComponent(id)}`);
