<!-- @component A text field for a value that is not text. What is typed stays as typed while it means that value. -->
<script lang="ts" generics="Value">
  import type { ComponentProps } from 'svelte';
  import Field from '$lib/ui/Field.svelte';

  interface Props extends Omit<ComponentProps<typeof Field>, 'value'> {
    value: Value;
    parse: (text: string) => Value;
    format: (value: Value) => string;
    onparsed: (value: Value) => void;
  }
  let { value, parse, format, onparsed, ...field }: Props = $props();

  let typed = $state<string>();
  const read = () => (typed !== undefined && format(parse(typed)) === format(value) ? typed : format(value));

  function write(text: string) {
    typed = text;
    onparsed(parse(text));
  }
</script>

<div><Field {...field} bind:value={read, write} /></div>
