import { createApp, createSSRApp, h, shallowRef } from 'vue';
import App from './App.vue';

export function mount(root, props, hydrates) {
  const current = shallowRef(props);
  (hydrates ? createSSRApp : createApp)(() => h(App, current.value)).mount(root);
  return (next) => (current.value = next);
}
