<script lang="ts">
  let { facts }: { facts: [label: string, value: string][] } = $props();
</script>

<dl>
  {#each facts as [label, value] (label)}
    <dt class="muted">{label}</dt>
    <dd>{value}</dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 10px 20px;
    font-size: var(--text-small);
  }
  dd {
    white-space: pre-line;
  }
</style>
