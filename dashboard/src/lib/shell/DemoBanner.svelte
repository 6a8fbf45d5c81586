<!-- @component Says on every page that sample data is among the figures, and removes it. -->
<script lang="ts">
  import { goto } from '$app/navigation';
  import { page } from '$app/state';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { demo } from '$lib/messages/demo';
  import { can } from '$lib/permissions';
  import Button from '$lib/ui/Button.svelte';
  import { toneStyle } from '$lib/ui/tone';
  import { getDemo } from './demo-context';

  const resource = getDemo();
  const current = $derived(resource.data);
  const action = new Action();

  const remove = () =>
    action.run({
      confirm: { title: demo.removeQuestion(), effect: demo.removeEffect(), verb: demo.removeVerb(), danger: true },
      async call() {
        // The open package may be a sample, which is about to be removed.
        if (page.route.id?.includes('/packages/[id]')) await goto('/');
        return api.delete('/demo');
      },
      done: ({ status }) => (status === 'removing' ? demo.removing() : demo.removed()),
    });
</script>

{#if current && current.status !== 'absent'}
  <div class="row spread" style={toneStyle('warn')}>
    <p role="status" class="row">
      {#if current.status === 'loading'}
        {const text = $derived(demo.loading({ day: current.loaded_days, days: current.total_days }))}
        {text}
        <progress value={current.loaded_days} max={current.total_days + 1} aria-label={text}></progress>
      {:else}
        {demo[current.status]()}
      {/if}
    </p>
    {#if can('operate') && current.status !== 'removing'}
      <Button busy={action.busy} onclick={remove}>{demo.remove()}</Button>
    {/if}
  </div>
{/if}

<style>
  div {
    min-height: 46px;
    padding: 6px 6px 6px 12px;
    border-radius: var(--radius-small);
  }
  progress {
    accent-color: currentColor;
  }
</style>
