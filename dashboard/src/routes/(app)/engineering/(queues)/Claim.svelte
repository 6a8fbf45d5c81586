<!-- @component An id as a report gave it, for what has no name. It may be missing or of any length. -->
<script lang="ts">
  import { DASH } from '$lib/i18n/format';

  let { id }: { id: string | null } = $props();
</script>

<code class="truncate" title={id}>{id ?? DASH}</code>

<style>
  code {
    display: block;
    max-width: 14rem;
  }
</style>
