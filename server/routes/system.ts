import { z } from 'zod';
import { businessDayOf } from '../../core/calendar.ts';
import { HOUR, MINUTE } from '../../core/clock.ts';
import { time } from '../../core/contracts/common.ts';
import { demoSchema } from '../../core/contracts/demo.ts';
import {
  pieceSchema,
  rebuildStatusSchema,
  verificationPlanSchema,
  verificationSchema,
  type Piece,
} from '../../core/contracts/maintenance.ts';
import { verifyInPieces } from '../../core/verify-in-pieces.ts';
import { prepareVerification, synchronize } from '../../ingest/synchronize.ts';
import { recordAudit } from '../../people/audit.ts';
import { readRebuild, startRebuild } from '../../warehouse/maintenance/rebuild.ts';
import { verifyPiece } from '../../warehouse/maintenance/verify.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { shared } from '../api/shared-answers.ts';
import { sendFile } from '../api/download.ts';
import { streamBackup } from '../backup/take-backup.ts';
import { removeDemo } from '../demo/run-demo.ts';
import { readDemo, requestLoad } from '../demo/state.ts';

const tags = ['System'];

// A receiver that has stopped reading would otherwise keep every later backup waiting.
const BACKUP_STALL_MS = 5 * MINUTE;

export function systemRoutes(api: Api, context: ApiContext): void {
  const verify = (piece: Piece) => verifyPiece(context, piece, AbortSignal.timeout(HOUR));

  api.post(
    '/system/sync',
    {
      config: { access: 'read', isPatient: true },
      schema: {
        tags,
        summary: 'Wait until every report accepted so far shows in schedules and figures',
        response: { 200: z.object({ synced_at: time }) },
      },
    },
    () => synchronize(context),
  );

  api.post(
    '/system/verify',
    {
      config: { access: 'engineer' },
      schema: {
        tags,
        summary: 'Recompute the figures from the raw facts, and name any difference',
        response: { 200: verificationSchema },
      },
    },
    async () => verifyInPieces(await prepareVerification(context), verify),
  );

  api.post(
    '/system/verify::plan',
    {
      config: { access: 'engineer' },
      schema: {
        tags,
        summary: 'Cut a verification into pieces, for a warehouse that is too large for one request',
        response: { 200: verificationPlanSchema },
      },
    },
    async () => ({ pieces: await prepareVerification(context) }),
  );

  api.post(
    '/system/verify::piece',
    {
      config: { access: 'engineer' },
      schema: { tags, summary: 'Verify one piece of a plan', body: pieceSchema, response: { 200: verificationSchema } },
    },
    ({ body }) => verify(body),
  );

  api.post(
    '/system/rebuild',
    {
      config: { access: 'engineer' },
      schema: {
        tags,
        summary: 'Start remaking every derived table from the stored reports',
        description: 'Figures are incomplete until it ends. Reports are accepted throughout.',
        body: z.object({ confirm: z.literal(true) }),
        response: { 202: rebuildStatusSchema },
      },
    },
    async ({ actor }, reply) => reply.status(202).send(await startRebuild(context, actor)),
  );

  api.get(
    '/system/rebuild',
    {
      config: { access: 'engineer' },
      schema: { tags, summary: "A rebuild's progress", response: { 200: rebuildStatusSchema } },
    },
    () => readRebuild(context.db),
  );

  api.post(
    '/system/backup',
    {
      config: { access: 'administer' },
      schema: {
        tags,
        summary: 'Download a backup of all data',
        description: 'It holds password hashes and secrets. If it fails midway, the connection is broken off.',
      },
    },
    async ({ actor, socket }, reply) => {
      const at = context.clock.now();
      await context.db.transaction((tx) =>
        recordAudit(tx, { actor: actor.name, at, package_id: null }, [{ action: 'warehouse.backup' }]),
      );
      reply.raw.setTimeout(BACKUP_STALL_MS, () => socket.destroy());
      return sendFile(reply, `crawlbook-${businessDayOf(at)}.backup`, 'application/gzip', streamBackup(context));
    },
  );

  api.get(
    '/demo',
    {
      config: { access: 'read' },
      schema: { tags, summary: "The sample data's state and progress", response: { 200: demoSchema } },
    },
    shared(() => readDemo(context.db)),
  );

  api.post(
    '/demo',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: 'Start loading the sample packages and their history',
        description: 'Samples that are already loading or loaded stay as they are.',
        response: { 202: demoSchema },
      },
    },
    async ({ actor }, reply) => reply.status(202).send(await requestLoad(context, actor.name)),
  );

  api.delete(
    '/demo',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: 'Remove the sample packages and all that they brought',
        description: 'If the answer says `removing`, the rest follows in the background.',
        response: { 200: demoSchema },
      },
    },
    ({ actor }) => removeDemo(context, actor.name),
  );
}
