export { hashSecret, isSameSecret, newSecret } from '../../http/secrets.ts';
