import { existsSync } from 'node:fs';
import { join } from 'node:path';
import staticFiles from '@fastify/static';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { AppError } from '../../core/errors.ts';
import type { Api } from './api.ts';

const schema = { hide: true };

/** A built dashboard: its files, and one shell for every page, which routes in the browser. */
export async function pageRoutes(app: Api, folder: string, publicPages: string[]): Promise<void> {
  await app.register(staticFiles, { root: folder, serve: false, preCompressed: true });

  function sendShell(_: FastifyRequest, reply: FastifyReply) {
    if (!existsSync(join(folder, 'index.html'))) {
      throw new AppError('unavailable', 'DASHBOARD_NOT_BUILT', 'The dashboard is not built. Run: npm run build');
    }
    return reply.header('vary', 'accept-encoding').sendFile('index.html');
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
