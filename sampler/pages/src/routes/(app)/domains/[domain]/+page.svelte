<script lang="ts">
  import DomainPage from './DomainPage.svelte';

  let { params }: { params: { domain: string } } = $props();
</script>

<!-- Keyed, so that one domain's rule never stands under another's name. -->
{#key params.domain}<DomainPage domain={params.domain} />{/key}
