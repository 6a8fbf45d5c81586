import { setApiPrefix } from '$lib/api/client';
import { addRefusals } from '$lib/api/describe-error';
import { product } from '$lib/product';
import { samplerRefusals, samplerShell } from '$sampler/messages/shell';

export function init(): void {
  setApiPrefix('/v1');
  addRefusals(samplerRefusals);
  product.name = samplerShell.product;
}
