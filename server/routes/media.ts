import { mediaParams, mediaSettingsChange, mediaSettingsSchema } from '../../core/contracts/media.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { sendMedia } from '../media/send-media.ts';
import { changeMediaSettings, readMediaSettings } from '../media/settings.ts';

const tags = ['Library'];
const description =
  "Only from the server's media store, with ranges and conditional requests. " + "A blocked video's is not served.";

export function mediaRoutes(api: Api, context: ApiContext): void {
  api.get(
    '/library/:asset_key/file',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: "A video's stored file",
        description,
        params: mediaParams,
        produces: ['video/*', 'audio/*'],
      },
    },
    ({ params }, reply) => sendMedia(context, reply, params.asset_key, 'file'),
  );

  api.get(
    '/library/:asset_key/thumbnail',
    {
      config: { access: 'read' },
      schema: { tags, summary: "A video's stored thumbnail", description, params: mediaParams, produces: ['image/*'] },
    },
    ({ params }, reply) => sendMedia(context, reply, params.asset_key, 'thumbnail'),
  );

  api.get(
    '/media-settings',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: 'Where pages may take files and thumbnails from',
        response: { 200: mediaSettingsSchema },
      },
    },
    () => readMediaSettings(context),
  );

  api.patch(
    '/media-settings',
    {
      config: { access: 'administer' },
      schema: {
        tags,
        summary: 'Allow or forbid thumbnails from outside hosts',
        description: "While they are allowed, those hosts see each reader's IP address.",
        body: mediaSettingsChange,
        response: { 200: mediaSettingsSchema },
      },
    },
    ({ actor, body }) => changeMediaSettings(context, actor.name, body),
  );
}
