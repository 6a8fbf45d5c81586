<script lang="ts">
  let {
    label,
    hint,
    accept,
    disabled,
    onfile,
  }: { label: string; hint?: string; accept: string; disabled?: boolean; onfile: (file: File) => void } = $props();
  let dragging = $state(false);

  function choose(input: HTMLInputElement) {
    const file = input.files?.[0];
    // Otherwise choosing the same file again, once it is fixed, would fire no event.
    input.value = '';
    if (file) onfile(file);
  }
</script>

<label class={{ dragging }}>
  <strong>{label}</strong>
  {#if hint}<span class="small muted">{hint}</span>{/if}
  <input
    type="file"
    {accept}
    {disabled}
    onchange={(event) => choose(event.currentTarget)}
    ondragenter={() => (dragging = true)}
    ondragleave={() => (dragging = false)}
    ondrop={() => (dragging = false)}
  />
</label>

<style>
  label {
    position: relative;
    display: grid;
    gap: 4px;
    padding: 28px var(--inset);
    border: 1px dashed var(--border-strong);
    border-radius: var(--radius);
    background: var(--page);
    text-align: center;
    overflow-wrap: anywhere;
  }
  label:hover,
  label:has(:focus-visible),
  .dragging {
    border-color: var(--accent);
    background: var(--accent-soft);
  }
  strong {
    color: var(--accent);
    font-weight: 500;
  }
  input {
    position: absolute;
    inset: 0;
    width: 100%;
    opacity: 0;
    cursor: pointer;
  }
</style>
