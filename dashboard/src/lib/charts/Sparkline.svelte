<script lang="ts">
  import { formatCount } from '$lib/i18n/format';
  import { OTHER_COLOR } from './series';

  let { values, color = OTHER_COLOR }: { values: number[]; color?: string } = $props();

  const [WIDTH, HEIGHT] = [76, 20];
  const points = $derived.by(() => {
    const top = Math.max(1, ...values);
    const step = WIDTH / Math.max(1, values.length - 1);
    return values.map((value, index) => `${index * step},${HEIGHT * (1 - value / top)}`).join(' ');
  });
</script>

<svg width={WIDTH} height={HEIGHT} role="img" aria-label={values.map(formatCount).join('; ')}>
  <polygon points="0,{HEIGHT} {points} {WIDTH},{HEIGHT}" fill={color} opacity="0.14" />
  <polyline {points} fill="none" stroke={color} stroke-width="1.5" stroke-linejoin="round" />
</svg>

<style>
  svg {
    display: block;
    overflow: visible;
  }
</style>
