<script lang="ts">
  import { goto } from '$app/navigation';
  import type { Package } from '$core/contracts/packages';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { common } from '$lib/messages/common';
  import { config, newPackage } from '$lib/messages/config';
  import { cloning } from '$lib/messages/package';
  import CloneDialog from '$lib/packages/CloneDialog.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Dialog from '$lib/ui/Dialog.svelte';

  let { pack, hasUnsaved }: { pack: Package; hasUnsaved: boolean } = $props();

  const action = new Action();
  const isLive = $derived(['pending', 'running', 'needs_attention'].includes(pack.status));
  let resuming = $state<{ catchUp: boolean }>();
  let isCloning = $state(false);

  const pause = () =>
    action.run({
      confirm: { title: config.pauseQuestion({ name: pack.name }), effect: config.pauseEffect(), verb: config.pause() },
      call: () =>
        api.post('/strategy-packages/{package_id}/pause', {
          path: { package_id: pack.package_id },
          body: { confirm: true },
        }),
      done: config.paused,
    });

  function resume() {
    const catchUp = resuming?.catchUp ?? false;
    resuming = undefined;
    return action.run({
      call: () =>
        api.post('/strategy-packages/{package_id}/resume', {
          path: { package_id: pack.package_id },
          body: { confirm: true, catch_up: catchUp },
        }),
      done: config.resumed,
    });
  }

  const reopen = () =>
    action.run({
      confirm: {
        title: config.reopenQuestion({ name: pack.name }),
        effect: config.reopenEffect(),
        verb: config.reopen(),
      },
      call: () =>
        api.post('/strategy-packages/{package_id}/reopen', {
          path: { package_id: pack.package_id },
          body: { confirm: true },
        }),
      done: config.reopened,
    });

  const remove = () =>
    action.run({
      confirm: {
        title: config.deleteQuestion({ name: pack.name }),
        effect: config.deleteEffect(),
        verb: config.delete(),
        danger: true,
      },
      async call() {
        await api.delete('/strategy-packages/{package_id}', {
          path: { package_id: pack.package_id },
          query: { confirm: 'true' },
        });
        await goto('/', { replaceState: true });
      },
      done: config.deleted,
    });
</script>

<Card title={config.operation()}>
  <div class="stack">
    <p class="muted">
      {#if pack.status === 'paused'}{config.pausedHint()}{/if}
      {isLive ? config.pauseHint() : config.deleteHint()}
    </p>
    {#if hasUnsaved}<p class="small muted">{newPackage.unsaved()}</p>{/if}
    <div class="row">
      {#if isLive}
        <Button busy={action.busy} onclick={pause}>{config.pause()}</Button>
      {:else if pack.status === 'paused'}
        <Button variant="primary" busy={action.busy} onclick={() => (resuming = { catchUp: false })}>
          {config.resume()}
        </Button>
      {:else if pack.status === 'completed'}
        <Button variant="primary" busy={action.busy} onclick={reopen}>{config.reopen()}</Button>
      {/if}
      <Button disabled={hasUnsaved || action.busy} onclick={() => (isCloning = true)}>{cloning.clone()}</Button>
      <Button disabled={isLive || action.busy} onclick={remove}>{config.delete()}</Button>
    </div>
  </div>
</Card>

{#if isCloning}<CloneDialog {pack} onclose={() => (isCloning = false)} />{/if}
{#if resuming}
  <Dialog title={config.resumeQuestion({ name: pack.name })} onclose={() => (resuming = undefined)}>
    <p class="muted">{config.resumeEffect()}</p>
    <label><input type="checkbox" bind:checked={resuming.catchUp} /> {config.catchUp()}</label>
    <div class="row" style:justify-content="end">
      <Button onclick={() => (resuming = undefined)}>{common.cancel()}</Button>
      <Button variant="primary" onclick={resume}>{config.resume()}</Button>
    </div>
  </Dialog>
{/if}
