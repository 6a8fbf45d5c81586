import type { Schedules } from '../../catalog/schedules.ts';
import type { Actor } from '../../core/roles.ts';
import type { MediaStore } from '../../infra/media/media-store.ts';
import type { Stores } from '../../infra/stores.ts';
import type { CompanySettings } from '../../people/company/settings.ts';
import type { DeliverySettings } from '../../people/notifications/outbox.ts';

export type { Access, Api } from '../../infra/http/server.ts';

export interface ApiContext extends Stores {
  schedules: Schedules;
  /** Null when the server is set to have none. */
  media: MediaStore | null;
}

export interface ApiSettings extends DeliverySettings {
  adminToken?: string | undefined;
  /** The origin at which browsers reach the service, when a proxy stands in front. */
  publicUrl?: string | undefined;
  trustedProxies?: string[] | undefined;
  company?: CompanySettings | undefined;
}

declare module 'fastify' {
  interface FastifyInstance {
    settings: ApiSettings;
  }
  interface FastifyRequest {
    /** Set on every route that is not public. */
    actor: Actor;
  }
}
