<!-- @component Says when other packages have the name that is being typed. It refuses nothing. -->
<script lang="ts">
  import { api } from '$lib/api/client';
  import { ON_DEMAND, Resource } from '$lib/api/resource.svelte';
  import { packageText } from '$lib/messages/package';
  import { can } from '$lib/permissions';
  import Notice from '$lib/ui/Notice.svelte';

  const PAUSE_MS = 250;

  /** `except` is the package that is being renamed. */
  let { name, except }: { name: string; except?: string } = $props();

  let asked = $state('');
  $effect(() => {
    const typed = name.trim();
    const timer = setTimeout(() => (asked = typed), PAUSE_MS);
    return () => clearTimeout(timer);
  });

  const namesakes = new Resource(
    () => (asked && can('operate') ? api.endpoint('/package-names', { query: { name: asked } }) : null),
    ON_DEMAND,
  );
  const others = $derived(
    asked === name.trim() && !namesakes.outdated
      ? (namesakes.data?.items.filter(({ package_id }) => package_id !== except) ?? [])
      : [],
  );
  const owners = $derived([...new Set(others.map(({ owner }) => owner))].join(', '));
</script>

{#if others.length > 0}
  <Notice tone="warn">{packageText.nameTaken({ count: others.length, owners })}</Notice>
{/if}
