import { suite } from '../../support/suite.js';

export default suite('redmine');
