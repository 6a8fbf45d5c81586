// The authorization code flow. Nothing of it is kept in the process, so any process can finish what another began.
import * as oidc from 'openid-client';
import type { CompanyRefusalCode } from '../../core/contracts/people.ts';
import { messageOf, networkCodeOf } from '../../core/errors.ts';
import { claimAt, nameOf, type Claims } from './claims.ts';
import type { CompanySettings } from './settings.ts';

export const CALLBACK_PATH = '/api/v1/session/oidc/callback';
const TIMEOUT_SECONDS = 10;

/** The sign-in page words the code. The message is for the server's log. */
export class CompanyRefusal extends Error {
  constructor(
    readonly code: CompanyRefusalCode,
    message: string,
  ) {
    super(message);
  }
}

/** What the browser keeps while it is at the provider. */
export interface Attempt {
  state: string;
  nonce: string;
  verifier: string;
}

export interface Identity {
  issuer: string;
  subject: string;
  claims: Claims;
}

export class Provider {
  readonly #settings: CompanySettings;
  #discovery: Promise<oidc.Configuration> | undefined;

  constructor(settings: CompanySettings) {
    this.#settings = settings;
  }

  async begin(): Promise<{ url: string; attempt: Attempt }> {
    const { publicUrl, scopes } = this.#settings;
    const attempt = { state: oidc.randomState(), nonce: oidc.randomNonce(), verifier: oidc.randomPKCECodeVerifier() };
    try {
      const url = oidc.buildAuthorizationUrl(await this.#discover(), {
        redirect_uri: publicUrl + CALLBACK_PATH,
        scope: scopes,
        state: attempt.state,
        nonce: attempt.nonce,
        code_challenge: await oidc.calculatePKCECodeChallenge(attempt.verifier),
        code_challenge_method: 'S256',
      });
      return { url: url.href, attempt };
    } catch (error) {
      throw refusalFor(error);
    }
  }

  /** `search` is the query with which the provider sent the browser back. */
  async finish(search: string, { state, nonce, verifier }: Attempt): Promise<Identity> {
    const settings = this.#settings;
    try {
      const config = await this.#discover();
      const tokens = await oidc.authorizationCodeGrant(config, new URL(CALLBACK_PATH + search, settings.publicUrl), {
        expectedState: state,
        expectedNonce: nonce,
        pkceCodeVerifier: verifier,
      });
      const claims = tokens.claims();
      if (!claims) throw new Error('The provider gave no ID token');
      // Some providers keep the ID token small, and tell the rest only when asked.
      const has = (claim: string) => claimAt(claims, claim) !== undefined;
      const isEnough = has(settings.rolesClaim) && nameOf(claims, settings) !== undefined;
      const asksMore = !(isEnough && has(settings.nameClaim)) && config.serverMetadata().userinfo_endpoint;
      const askMore = () =>
        oidc.fetchUserInfo(config, tokens.access_token, claims.sub).catch((error: unknown) => {
          // Nobody is kept out for the sake of a better name.
          if (isEnough) return {};
          throw error;
        });
      const more = asksMore ? await askMore() : {};
      return { issuer: claims.iss, subject: claims.sub, claims: { ...more, ...claims } };
    } catch (error) {
      throw refusalFor(error);
    }
  }

  /** Asked anew each time, so no browser is sent to a provider that is down. Callers at one moment share an answer. */
  #discover(): Promise<oidc.Configuration> {
    const { issuer, clientId, clientSecret } = this.#settings;
    const execute = [oidc.enableNonRepudiationChecks];
    // The settings allow plain HTTP on loopback only.
    if (issuer.startsWith('http:')) execute.push(oidc.allowInsecureRequests);
    this.#discovery ??= oidc
      .discovery(new URL(issuer), clientId, undefined, authenticationBy(clientSecret), {
        execute,
        timeout: TIMEOUT_SECONDS,
      })
      .finally(() => (this.#discovery = undefined));
    return this.#discovery;
  }
}

function authenticationBy(secret: string | undefined): oidc.ClientAuth {
  if (!secret) return oidc.None();
  return (server, ...request) => {
    const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    return (takesPost ? oidc.ClientSecretPost : oidc.ClientSecretBasic)(secret)(server, ...request);
  };
}

/** Keeps only words of the error, because its causes may hold tokens. */
function refusalFor(error: unknown): CompanyRefusal {
  if (error instanceof oidc.AuthorizationResponseError || error instanceof oidc.ResponseBodyError) {
    const code = error.error === 'access_denied' ? 'DENIED' : 'FAILED';
    return new CompanyRefusal(code, `The provider answered ${error.error}: ${error.error_description ?? 'no reason'}`);
  }
  const cause = error instanceof Error ? error.cause : undefined;
  const isDown =
    (error instanceof TypeError && networkCodeOf(error) !== undefined) ||
    (error instanceof oidc.ClientError && error.code === 'OAUTH_TIMEOUT') ||
    (cause instanceof Response && cause.status >= 500);
  const detail = cause instanceof Response ? `status ${cause.status}` : cause instanceof Error && cause.message;
  return new CompanyRefusal(isDown ? 'PROVIDER_DOWN' : 'FAILED', [messageOf(error), detail].filter(Boolean).join(': '));
}
