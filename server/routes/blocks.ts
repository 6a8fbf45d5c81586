import { listBlocks } from '../../catalog/blocks/read-blocks.ts';
import {
  blockListSchema,
  blockRequestSchema,
  blockResultSchema,
  blocksQuery,
  fileDeletionRequestSchema,
  fileDeletionSchema,
  liftRequestSchema,
  liftResultSchema,
  VIDEOS_PER_DELETION,
} from '../../core/contracts/blocks.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { block, lift } from '../takedown/block.ts';
import { deleteBlockedFiles } from '../takedown/delete-files.ts';

const tags = ['Library'];

export function blockRoutes(api: Api, context: ApiContext): void {
  api.get(
    '/blocked-videos',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: 'Blocked videos and authors, newest first',
        querystring: blocksQuery,
        response: { 200: blockListSchema },
      },
    },
    ({ query }) => listBlocks(context.db, query),
  );

  api.post(
    '/blocked-videos',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: 'Block a video, a list of videos, or an author',
        description: 'All of them or none. Safe to repeat. A dry run answers 200.',
        body: blockRequestSchema,
        response: { 200: blockResultSchema, 201: blockResultSchema },
      },
    },
    async ({ actor, body }, reply) => reply.status(body.dry_run ? 200 : 201).send(await block(context, actor, body)),
  );

  api.post(
    '/blocked-videos::lift',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: 'Lift blocks',
        description: 'A video returns to the library unless another block covers it. Safe to repeat.',
        body: liftRequestSchema,
        response: { 200: liftResultSchema },
      },
    },
    ({ actor, body }) => lift(context, actor, body),
  );

  api.post(
    '/blocked-videos::delete-files',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: "Delete the stored files of blocked videos from the server's media store",
        description: `A call handles ${VIDEOS_PER_DELETION} videos. Repeat it with its \`cursor\` until that is null.`,
        body: fileDeletionRequestSchema,
        response: { 200: fileDeletionSchema },
      },
    },
    ({ actor, body }) => deleteBlockedFiles(context, actor, body),
  );
}
