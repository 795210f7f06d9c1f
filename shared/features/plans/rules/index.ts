export { whatIsLacking } from './summary';
