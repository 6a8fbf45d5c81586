<!-- @component Shows a resource's data, or that it is loading or failed. -->
<script lang="ts" generics="Data">
  import type { Snippet } from 'svelte';
  import { describeError } from '$lib/api/describe-error';
  import type { Resource } from '$lib/api/resource.svelte';
  import { common } from '$lib/messages/common';
  import Button from './Button.svelte';
  import Empty from './Empty.svelte';
  import Notice from './Notice.svelte';

  let {
    resource,
    height = 160,
    children,
  }: {
    resource: Pick<Resource<Data>, 'data' | 'error' | 'outdated' | 'refresh'>;
    height?: number;
    children: Snippet<[Data]>;
  } = $props();
</script>

{#if resource.error && (resource.data === undefined || resource.outdated)}
  <div role="alert">
    <Empty title={common.loadFailed()} hint={describeError(resource.error)}>
      <Button onclick={() => resource.refresh()}>{common.retry()}</Button>
    </Empty>
  </div>
{:else if resource.data === undefined}
  <div class="skeleton" style:height="{height}px" role="status" aria-busy="true" aria-label={common.loading()}></div>
{:else}
  {#if resource.error}
    <Notice tone="warn">{common.refreshFailed({ reason: describeError(resource.error) })}</Notice>
  {/if}
  <div aria-busy={resource.outdated} class={{ outdated: resource.outdated }}>{@render children(resource.data)}</div>
{/if}

<style>
  .skeleton {
    border-radius: var(--radius);
    background: var(--subtle);
    animation: pulse 0.9s ease-in-out infinite alternate;
  }
  .outdated {
    opacity: 0.55;
    transition: opacity 0.2s 0.15s;
  }
  @keyframes pulse {
    to {
      opacity: 0.4;
    }
  }
</style>
