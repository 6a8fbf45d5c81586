<script lang="ts" generics="Value extends string">
  interface Props {
    legend: string;
    names: Record<Value, () => string>;
    chosen: Value[];
    error?: string;
    onchange: (chosen: Value[]) => void;
  }
  let { legend, names, chosen, error, onchange }: Props = $props();

  const id = $props.id();
  const values = $derived(Object.keys(names) as Value[]);
  const choose = (changed: Value, on: boolean) =>
    onchange(values.filter((value) => (value === changed ? on : chosen.includes(value))));
</script>

<fieldset aria-describedby={error && id}>
  <legend>{legend}</legend>
  <div class="row" style:gap="6px 20px">
    {#each values as value (value)}
      <label class="row">
        <input type="checkbox" bind:checked={() => chosen.includes(value), (on) => choose(value, on)} />
        {names[value]()}
      </label>
    {/each}
  </div>
  {#if error}<p {id} class="small">{error}</p>{/if}
</fieldset>

<style>
  p {
    color: var(--bad);
  }
</style>
