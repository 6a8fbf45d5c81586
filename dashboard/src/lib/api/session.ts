import type { Caller, SetupRequest, SetupStatus, SignInRequest } from '$core/contracts/people';
import { call } from './client';

const anonymous = true;

export const getSession = () => call<Caller>('GET', '/session', { anonymous });
export const signIn = (body: SignInRequest) => call<Caller>('POST', '/session', { body, anonymous });
export const signOut = () => call('DELETE', '/session');
export const getSetup = () => call<SetupStatus>('GET', '/setup', { anonymous });
export const setUp = (body: SetupRequest) => call<Caller>('POST', '/setup', { body, anonymous });
