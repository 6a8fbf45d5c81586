import { demoSchema } from '../../core/contracts/demo.ts';
import { removeDemo } from '../demo/run-demo.ts';
import { readDemo, requestLoad } from '../demo/state.ts';
import type { Api, ApiContext } from '../api/context.ts';

export function demoRoutes(api: Api, context: ApiContext): void {
  api.get(
    '/demo',
    {
      config: { access: 'read' },
      schema: { tags: ['System'], summary: "The sample data's state and progress", response: { 200: demoSchema } },
    },
    () => readDemo(context.db),
  );

  api.post(
    '/demo',
    {
      config: { access: 'operate' },
      schema: {
        tags: ['System'],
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
        tags: ['System'],
        summary: 'Remove the sample packages and all that they brought',
        description: 'If the answer says `removing`, the rest follows in the background.',
        response: { 200: demoSchema },
      },
    },
    ({ actor }) => removeDemo(context, actor.name),
  );
}
