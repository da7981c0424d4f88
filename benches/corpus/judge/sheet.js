// Prints an app's squares for whoever labels them, with no score and in no order of risk.
// Usage: node sheet.js APP
import { squares } from './board.js';

for (const { id, state, url, role, label, section, dialog, names = [], pages, locator } of squares(process.argv[2])) {
  const words = { role, label, section, dialog, names: names.length > 1 ? names.slice(0, 8) : undefined };
  console.log(id, state, JSON.stringify(pages ? { ...words, pages, locator } : { url }));
}
