export { moduleOfKey, testKey } from './test';
