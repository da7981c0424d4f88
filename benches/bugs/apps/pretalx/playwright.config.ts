import { suites } from '../../support/config.js';

export default suites('pretalx');
