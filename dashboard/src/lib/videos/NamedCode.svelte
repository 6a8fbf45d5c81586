<!-- @component A code that a crawler reported, after its name when it has one. -->
<script lang="ts">
  import { DASH } from '$lib/i18n/format';

  let { code, name }: { code: string | null; name: (code: string) => string } = $props();
</script>

{#if code !== null && name(code) !== code}
  {name(code)} <code class="muted">{code}</code>
{:else}
  <code>{code ?? DASH}</code>
{/if}
