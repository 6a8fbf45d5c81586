<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';
  import { isBlank } from '$core/text';
  import { common } from '$lib/messages/common';

  interface Props extends HTMLInputAttributes {
    label: string;
    value: string;
    hint?: string;
    error?: string;
    multiline?: boolean;
    rows?: number;
  }
  let { label, value = $bindable(), hint, error, multiline = false, rows = 3, ...rest }: Props = $props();
  const id = $props.id();
  const note = $derived(error ?? hint);
  const shared = $derived({ id, 'aria-invalid': Boolean(error), 'aria-describedby': note && `${id}-note` });

  // The browser lets spaces alone satisfy `required`, which is right only for a password.
  function refuseBlank(control: HTMLInputElement | HTMLTextAreaElement) {
    const isSpaces = rest.required && rest.type !== 'password' && value && isBlank(value);
    control.setCustomValidity(isSpaces ? common.blank() : '');
  }
</script>

<div class="field">
  <label for={id}>{label}</label>
  {#if multiline}
    {const { name, required, maxlength, placeholder, disabled } = $derived(rest)}
    <textarea {rows} {name} {required} {maxlength} {placeholder} {disabled} {...shared} bind:value {@attach refuseBlank}
    ></textarea>
  {:else}
    <input {...rest} {...shared} bind:value {@attach refuseBlank} />
  {/if}
  {#if note}<p id="{id}-note" class={['small muted', { error }]}>{note}</p>{/if}
</div>

<style>
  .field {
    display: grid;
    gap: 5px;
  }
  label {
    font-weight: 500;
  }
  textarea {
    resize: vertical;
  }
  .error {
    color: var(--bad);
  }
  [aria-invalid='true'] {
    border-color: var(--bad);
  }
</style>
