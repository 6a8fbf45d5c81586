<script lang="ts" generics="Value extends string | number">
  interface Props {
    label: string;
    value: Value;
    values: readonly Value[];
    name: (value: Value) => string;
    hint?: string;
  }
  let { label, value = $bindable(), values, name, hint }: Props = $props();
  const id = $props.id();
</script>

<div>
  <label for={id}>{label}</label>
  <select {id} bind:value aria-describedby={hint && `${id}-hint`}>
    {#each values as option (option)}<option value={option}>{name(option)}</option>{/each}
  </select>
  {#if hint}<p id="{id}-hint" class="small muted">{hint}</p>{/if}
</div>

<style>
  div {
    display: grid;
    align-content: start;
    gap: 5px;
  }
  label {
    font-weight: 500;
  }
</style>
