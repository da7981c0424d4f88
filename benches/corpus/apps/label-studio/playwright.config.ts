import { suite } from '../../support/suite.js';

export default suite('label-studio');
