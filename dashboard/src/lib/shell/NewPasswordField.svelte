<script lang="ts">
  import { signInText } from '$lib/messages/sign-in';
  import Field from '$lib/ui/Field.svelte';

  // Importing the contract's constant would bring zod along; its type still fails the check when the two differ.
  const MIN_PASSWORD_LENGTH: typeof import('$core/contracts/people').MIN_PASSWORD_LENGTH = 8;

  let { label, value = $bindable() }: { label: string; value: string } = $props();
</script>

<Field
  {label}
  hint={signInText.passwordHint({ length: MIN_PASSWORD_LENGTH })}
  type="password"
  autocomplete="new-password"
  minlength={MIN_PASSWORD_LENGTH}
  required
  bind:value
/>
