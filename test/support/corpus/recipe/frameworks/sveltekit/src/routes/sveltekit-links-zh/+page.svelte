<script>
  import Sites from './Sites.svelte';
</script>

<h1>常用网址</h1>
<p>人工挑选、每周检查的实用网站大全，没有弹窗，也不卖排名。把本页设为主页，上网从这里开始。</p>
<Sites id="101" />
