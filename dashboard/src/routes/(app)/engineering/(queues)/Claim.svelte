<!-- @component An id as a report gave it, which may be missing or of any length. -->
<script lang="ts">
  import { DASH } from '$lib/i18n/format';

  let { id }: { id: string | null } = $props();
</script>

<code class="truncate" title={id}>{id ?? DASH}</code>

<style>
  code {
    display: block;
    max-width: 17rem;
  }
</style>
