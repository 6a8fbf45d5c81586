<script lang="ts">
  import type { ComponentProps, Snippet } from 'svelte';
  import Freshness from '$lib/ui/Freshness.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';

  interface Props {
    title: string;
    hint?: string;
    resource?: ComponentProps<typeof Freshness>['resource'];
    /** The page's actions. */
    children?: Snippet;
  }
  let { title, hint, resource, children }: Props = $props();
</script>

<PageTitle {title} />
<div class="row spread">
  <div>
    <h1>{title}</h1>
    {#if hint}<p class="muted">{hint}</p>{/if}
  </div>
  <div class="row">
    {#if resource}<Freshness {resource} />{/if}
    {@render children?.()}
  </div>
</div>
