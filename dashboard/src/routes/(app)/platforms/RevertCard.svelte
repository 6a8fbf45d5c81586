<script lang="ts">
  import type { RevertRequest, RevertResult } from '$core/contracts/frequency-events';
  import { PLATFORMS, type Platform } from '$core/vocabulary';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { formatTime } from '$lib/i18n/format';
  import { revert } from '$lib/messages/platforms';
  import { periodName, platforms, terms } from '$lib/messages/vocabulary';
  import { packagePath } from '$lib/paths';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Field from '$lib/ui/Field.svelte';
  import Form from '$lib/ui/Form.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Select from '$lib/ui/Select.svelte';
  import Table from '$lib/ui/Table.svelte';

  const MOST_LISTED = 50;
  const LIMITS = { min: '2000-01-01T00:00', max: '2148-12-31T23:59' };

  const action = new Action({ inline: true });
  const typed = $state({ from: '', to: '', platform: '' as Platform | '' });
  let tried = $state.raw<{ request: Omit<RevertRequest, 'dry_run'>; result: RevertResult }>();

  // The fields hold a minute with no zone. It is read as Singapore's, and the last one counts whole.
  const request = $derived({
    from: `${typed.from}:00+08:00`,
    to: typed.to ? `${typed.to}:59.999+08:00` : undefined,
    platform: typed.platform || undefined,
  });
  // Changing a field makes a new request, so only what was tried can be reverted.
  const preview = $derived(tried?.request === request ? tried.result : undefined);

  async function dryRun() {
    const asked = request;
    tried = {
      request: asked,
      result: await api.post('/frequency-events:revert', { body: { ...asked, dry_run: true } }),
    };
  }

  async function apply({ source_count: count, to, fingerprint }: RevertResult) {
    const shown = { ...request, to, fingerprint, dry_run: false };
    const isDone = await action.run({
      confirm: {
        title: revert.applyTitle({ count }),
        effect: revert.applyEffect(),
        verb: revert.apply(),
        danger: true,
      },
      call: () => api.post('/frequency-events:revert', { body: shown }),
      done: (result) => revert.done({ count: result.source_count }),
    });
    if (isDone) tried = undefined;
  }
</script>

<Card title={revert.title()} hint={revert.hint()}>
  <div class="stack">
    <Form {action} verb={revert.preview()} onsubmit={() => action.run({ call: dryRun })}>
      <div class="fields">
        <Field label={revert.from()} type="datetime-local" {...LIMITS} required bind:value={typed.from} />
        <Field label={revert.to()} hint={revert.toHint()} type="datetime-local" {...LIMITS} bind:value={typed.to} />
        <Select
          label={terms.platform()}
          values={['', ...PLATFORMS] as const}
          name={(value) => (value ? platforms[value]() : revert.allPlatforms())}
          bind:value={typed.platform}
        />
      </div>
    </Form>
    {#if preview?.source_count === 0}
      <Notice tone="neutral">{revert.nothing()}</Notice>
    {:else if preview}
      {const count = $derived(preview.source_count)}
      <Notice>{revert.would({ count })}</Notice>
      <div class="card">
        <Table label={revert.preview()} rows={preview.changes.slice(0, MOST_LISTED)} key={(change) => change.source_id}>
          {#snippet head()}
            <th>{revert.source()}</th>
            <th>{terms.platform()}</th>
            <th>{revert.present()}</th>
            <th>{revert.restored()}</th>
            <th>{revert.nextRun()}</th>
          {/snippet}
          {#snippet row(change)}
            <td class="text"><a href={packagePath(change.package_id, 'sources')}>{change.source_label}</a></td>
            <td>{platforms[change.platform]()}</td>
            <td>{periodName(change.old_schedule_period)}</td>
            <td><strong>{periodName(change.new_schedule_period)}</strong></td>
            <td class="muted">{formatTime(change.next_run_at)}</td>
          {/snippet}
        </Table>
      </div>
      <div class="row">
        <Button variant="danger" busy={action.busy} onclick={() => apply(preview)}>{revert.apply()}</Button>
        {#if count > MOST_LISTED}<span class="small muted">{revert.firstShown({ count: MOST_LISTED })}</span>{/if}
      </div>
    {/if}
  </div>
</Card>

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr));
    align-items: start;
    gap: var(--gap);
    max-width: 52rem;
  }
  .fields :global(select) {
    min-height: 36px;
  }
</style>
