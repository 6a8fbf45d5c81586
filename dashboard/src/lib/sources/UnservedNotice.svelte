<!-- @component Says that no worker is there for a kind of source, and what to do. Without a count it speaks of one source. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { TaskKind } from '$core/contracts/tasks';
  import { platforms } from '$lib/messages/vocabulary';
  import { workers } from '$lib/messages/workers';
  import Notice from '$lib/ui/Notice.svelte';

  let { kind, count, children }: { kind: TaskKind; count?: number; children?: Snippet } = $props();
  const isQuery = $derived(kind.source_type === 'query');
  const needsLister = $derived(kind.platform === 'instagram' || (kind.platform === 'tiktok' && isQuery));
  const unserved = $derived(isQuery ? workers.unservedQueries : workers.unservedAccounts);
</script>

<Notice tone="warn">
  {count === undefined ? workers.unservedSource() : unserved({ platform: platforms[kind.platform](), count })}
  {needsLister ? workers.configureLister() : workers.startWorker()}<code>crawlbook worker</code>
  {@render children?.()}
</Notice>

<style>
  code {
    white-space: nowrap;
  }
</style>
