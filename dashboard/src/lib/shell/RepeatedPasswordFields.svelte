<!-- @component A new password, typed twice. The form compares the two when it is sent. -->
<script lang="ts">
  import { signInText } from '$lib/messages/sign-in';
  import Field from '$lib/ui/Field.svelte';
  import NewPasswordField from './NewPasswordField.svelte';

  let {
    label,
    value = $bindable(),
    repeated = $bindable(),
  }: { label: string; value: string; repeated: string } = $props();
</script>

<NewPasswordField {label} bind:value />
<Field label={signInText.repeatPassword()} type="password" autocomplete="new-password" required bind:value={repeated} />
