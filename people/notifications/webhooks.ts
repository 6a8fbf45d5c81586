import { randomBytes } from 'node:crypto';
import type { Clock } from '../../core/clock.ts';
import { idText } from '../../core/contracts/common.ts';
import {
  SERVICE_KINDS,
  type SavedWebhook,
  type Webhook,
  type WebhookChange,
  type WebhookFormat,
  type WebhookRequest,
} from '../../core/contracts/notifications.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import { AppError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import type { Actor } from '../../core/roles.ts';
import { onlyRow, type Database, type Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { recordAudit } from '../audit.ts';
import { SIGNING_SECRET_PREFIX } from './send.ts';

interface StoredWebhook extends Omit<Webhook, 'url_origin' | 'has_secret'> {
  url: string;
  secret: string | null;
}

const withoutSecrets = ({ url, secret, ...rest }: StoredWebhook): Webhook => ({
  ...rest,
  url_origin: new URL(url).origin,
  has_secret: secret !== null,
});

export async function requireWebhook(db: Queryable, webhookId: string): Promise<StoredWebhook> {
  const [webhook] = await db.query<StoredWebhook>(
    sql`SELECT * FROM webhook WHERE webhook_id = ${webhookId} FOR UPDATE`,
  );
  if (!webhook) throw new AppError('not_found', 'WEBHOOK_NOT_FOUND', `There is no webhook ${webhookId}.`);
  return webhook;
}

export async function listWebhooks(db: Queryable, { page_size, page_token }: PageRequest): Promise<Page<Webhook>> {
  const rows = await db.query<StoredWebhook>(sql`
    SELECT * FROM webhook
    WHERE webhook_id > ${readPageToken(page_token, idText) ?? ''} ORDER BY webhook_id LIMIT ${page_size + 1}
  `);
  return toPage(rows.map(withoutSecrets), page_size, (webhook) => webhook.webhook_id);
}

export function createWebhook(
  db: Database,
  clock: Clock,
  actor: Actor,
  request: WebhookRequest,
): Promise<SavedWebhook> {
  const { name, format, url, language = 'zh', kinds = SERVICE_KINDS, is_enabled = true } = request;
  const { secret, shown } = chooseSecret(format, request.secret ?? null);
  const at = clock.now();
  return db.transaction(async (tx) => {
    const rows = await tx.query<StoredWebhook>(sql`
      INSERT INTO webhook (webhook_id, name, format, language, kinds, is_enabled, url, secret, created_at)
      VALUES (${newId('whk')}, ${name}, ${format}, ${language}, ${kinds}, ${is_enabled}, ${url}, ${secret}, ${at})
      RETURNING *
    `);
    const webhook = withoutSecrets(onlyRow(rows));
    await recordAudit(tx, { actor: actor.name, at, package_id: null }, [
      { action: 'webhook.create', after_value: webhook },
    ]);
    return { ...webhook, ...shown };
  });
}

export function changeWebhook(
  db: Database,
  clock: Clock,
  actor: Actor,
  webhookId: string,
  change: WebhookChange,
): Promise<SavedWebhook> {
  return db.transaction(async (tx) => {
    const before = await requireWebhook(tx, webhookId);
    const { name, language, kinds, is_enabled, url } = { ...before, ...change };
    const { secret, shown } = chooseSecret(before.format, change.secret === undefined ? before.secret : change.secret);
    const rows = await tx.query<StoredWebhook>(sql`
      UPDATE webhook SET name = ${name}, language = ${language}, kinds = ${kinds}, is_enabled = ${is_enabled},
        url = ${url}, secret = ${secret}
      WHERE webhook_id = ${webhookId} RETURNING *
    `);
    const webhook = withoutSecrets(onlyRow(rows));
    const after_value = { ...webhook, is_url_changed: url !== before.url, is_secret_changed: secret !== before.secret };
    await recordAudit(tx, { actor: actor.name, at: clock.now(), package_id: null }, [
      { action: 'webhook.update', before_value: withoutSecrets(before), after_value },
    ]);
    return { ...webhook, ...shown };
  });
}

export function deleteWebhook(db: Database, clock: Clock, actor: Actor, webhookId: string): Promise<void> {
  return db.transaction(async (tx) => {
    const before = await requireWebhook(tx, webhookId);
    await tx.query(sql`DELETE FROM webhook WHERE webhook_id = ${webhookId}`);
    await tx.query(sql`DELETE FROM delivery WHERE webhook_id = ${webhookId}`);
    await recordAudit(tx, { actor: actor.name, at: clock.now(), package_id: null }, [
      { action: 'webhook.delete', before_value: withoutSecrets(before) },
    ]);
  });
}

/** A generic webhook is always signed: without a secret it gets a new one. Only such a new secret is ever shown. */
function chooseSecret(
  format: WebhookFormat,
  given: string | null,
): { secret: string | null; shown?: { secret: string } } {
  if (format === 'slack' && given) throw new AppError('invalid', 'INVALID_SECRET', 'secret: A Slack webhook has none.');
  if (format !== 'generic') return { secret: given };
  if (!given) {
    const secret = SIGNING_SECRET_PREFIX + randomBytes(32).toString('base64');
    return { secret, shown: { secret } };
  }
  if (!/^whsec_[A-Za-z0-9+/]{32,}={0,2}$/.test(given)) {
    const message = 'secret: Expected whsec_ and at least 24 bytes in Base64. Leave it out to have one made.';
    throw new AppError('invalid', 'INVALID_SECRET', message);
  }
  return { secret: given };
}
