<script lang="ts">
  let { label, steps, current }: { label: string; steps: string[]; current: number } = $props();
</script>

<ol aria-label={label}>
  {#each steps as step, index (index)}
    <li class={['small', { reached: index <= current }]} aria-current={index === current ? 'step' : undefined}>
      {index + 1}. {step}
    </li>
  {/each}
</ol>

<style>
  ol {
    display: flex;
    gap: 8px;
    list-style: none;
  }
  li {
    flex: 1;
    padding-top: 6px;
    border-top: 3px solid var(--border);
    color: var(--muted);
    font-weight: 500;
  }
  .reached {
    border-color: var(--accent);
    color: var(--text);
  }
</style>
