<!-- @component Adds a webhook, or changes the one given. -->
<script lang="ts" module>
  // Importing the contract's list would bring zod along.
  const SERVICE_KINDS = [
    'account_paused',
    'package_needs_attention',
    'quality_alert',
    'reports_lost',
    'tasks_failed',
    'accounts_refused',
    'platform_silent',
  ] as const;
  export const NOTIFICATION_KINDS = [...SERVICE_KINDS, 'digest', 'alert'] as const;
</script>

<script lang="ts">
  import type { SavedWebhook, Webhook, WebhookFormat } from '$core/contracts/notifications';
  import { api } from '$lib/api/client';
  import { locale } from '$lib/i18n/locale';
  import { admin } from '$lib/messages/admin';
  import { notificationKinds } from '$lib/messages/inbox';
  import { webhookFormats, webhooks } from '$lib/messages/webhooks';
  import Field from '$lib/ui/Field.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';

  const FORMATS: WebhookFormat[] = ['generic', 'feishu', 'slack'];

  let {
    webhook,
    onsaved,
    onclose,
  }: { webhook?: Webhook; onsaved: (saved: SavedWebhook) => void; onclose: () => void } = $props();

  const initial = () => ({
    name: webhook?.name ?? '',
    format: webhook?.format ?? 'generic',
    language: webhook?.language ?? locale.current,
    kinds: [...(webhook?.kinds ?? SERVICE_KINDS)],
    url: '',
    secret: '',
    dropsSecret: false,
  });
  const typed = $state(initial());
  const takesSecret = $derived(typed.format !== 'slack' && !typed.dropsSecret);
  const secretHint = $derived(typed.format === 'generic' ? webhooks.genericSecretHint : webhooks.feishuSecretHint);

  async function save() {
    const { name, format, language, kinds, url } = typed;
    if (kinds.length === 0) throw new Error(webhooks.noKind());
    const secret = typed.dropsSecret ? null : (takesSecret && typed.secret.trim()) || undefined;
    const settings = { name, language, kinds, secret };
    onsaved(
      await (webhook
        ? api.patch('/webhooks/{webhook_id}', {
            path: { webhook_id: webhook.webhook_id },
            body: { ...settings, url: url || undefined },
          })
        : api.post('/webhooks', { body: { ...settings, format, url } })),
    );
  }
</script>

<FormDialog
  title={webhook ? webhooks.editTitle({ name: webhook.name }) : webhooks.add()}
  verb={webhook ? admin.save() : admin.create()}
  {save}
  done={admin.saved}
  {onclose}
>
  <Field label={admin.name()} autocomplete="off" required bind:value={typed.name} />
  {#if !webhook}
    <fieldset class="row">
      <legend>{webhooks.format()}</legend>
      {#each FORMATS as format (format)}
        <label>
          <input type="radio" name="format" value={format} bind:group={typed.format} />{webhookFormats[format]()}
        </label>
      {/each}
    </fieldset>
  {/if}
  <Field
    label={webhooks.url()}
    hint={webhook ? webhooks.keepHint() : webhooks.urlHint()}
    placeholder={webhook && `${webhook.url_origin}/…`}
    type="url"
    autocomplete="off"
    required={!webhook}
    bind:value={typed.url}
  />
  {#if takesSecret}
    <Field
      label={webhooks.secret()}
      hint={webhook?.has_secret ? webhooks.keepHint() : secretHint()}
      autocomplete="off"
      spellcheck="false"
      bind:value={typed.secret}
    />
  {/if}
  {#if webhook?.has_secret}
    <label>
      <input type="checkbox" bind:checked={typed.dropsSecret} />
      {webhook.format === 'generic' ? webhooks.renewSecret() : webhooks.removeSecret()}
    </label>
  {/if}
  <fieldset class="row">
    <legend>{webhooks.language()}</legend>
    <label lang="zh-CN"><input type="radio" name="language" value="zh" bind:group={typed.language} />中文</label>
    <label lang="en"><input type="radio" name="language" value="en" bind:group={typed.language} />English</label>
  </fieldset>
  <fieldset class="row">
    <legend>{webhooks.kinds()}</legend>
    {#each NOTIFICATION_KINDS as kind (kind)}
      <label><input type="checkbox" value={kind} bind:group={typed.kinds} />{notificationKinds[kind]()}</label>
    {/each}
  </fieldset>
  <p class="small muted">{webhooks.openedHint()}</p>
</FormDialog>

<style>
  fieldset {
    gap: 6px 18px;
  }
  label {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  input {
    margin: 0;
    accent-color: var(--accent);
  }
</style>
