import { drawCards } from './cards.js';
import { watchFilters } from './filters.js';
import { watchKeyboard } from './keyboard.js';
import { watchSelection } from './selection.js';
import { addTools } from './tools.js';

document.documentElement.dataset.scripted = '';
addTools();
drawCards();
watchFilters();
watchKeyboard();
watchSelection();
