// An app whose language is kept in a cookie, so that no address tells it.
import { expect } from '@playwright/test';
import { test } from './support/shop.js';

const SPEC = `import { expect, test } from '@playwright/test';
const ICONS = ['a', 'b', 'c'].map((name) => '<a href="/' + name + '"><svg width="9" height="9"></svg></a>').join('');
const html = (links, button, columns) =>
  '<meta charset="utf-8"><nav>' + links.map((name, at) => '<a href="/' + ['home', 'team', 'help'][at] + '">' + name + '</a>').join(' ') + ICONS + '</nav>' +
  '<main><button onclick="this.nextSibling.hidden = false">' + button + '</button><hr hidden>' +
  '<table><tr><th>' + columns.join('</th><th>') + '</th></tr><tr><td>Tea</td><td>120</td></tr><tr><td>Rice</td><td>450</td></tr></table></main>';
const open = async (page, body) => {
  await page.route('**/stock', (route) => route.fulfill({ contentType: 'text/html', body }));
  await page.goto('/stock');
};
test('English', async ({ page }) => {
  await open(page, html(['Home', 'Team', 'Help (1)'], 'Reorder', ['Item', 'Price']));
  await expect(page.getByRole('button')).toBeVisible();
});
test('another state', async ({ page }) => {
  await open(page, html(['Home', 'Team', 'Help (2)'], 'Reorder', ['Item', 'Price']).replace('</main>', '<p><button>Approve</button></p></main>'));
  await expect(page.getByRole('button')).toHaveCount(2);
});
test('a third state', async ({ page }) => {
  await open(page, html(['Home', 'Team', 'Help (3)'], 'Reorder', ['Item', 'Price']).replace('</main>', '<p><button>Ship</button></p></main>'));
  await expect(page.getByRole('button')).toHaveCount(2);
});
test('Japanese', async ({ page }) => {
  await open(page, html(['ホーム', 'チーム', 'ヘルプ'], '再注文', ['品目', '価格']));
  await page.getByRole('button').click();
  await expect(page.getByRole('separator')).toBeVisible();
  await expect(page.getByRole('cell')).toHaveText(['Tea', '120', 'Rice', '450']);
});`;

test('a control and a table count once in two languages, and two buttons in one place count twice', async ({ shop }) => {
  shop.write('tests/own.spec.ts', SPEC);
  shop.playwright(['own.spec', '--project=guest']);
  shop.othello(['collect', '--whole']);
  const { controls, readouts } = shop.othello(['analyze']);
  const states = (squares: { name: string; state: string }[]) => squares.map(({ name, state }) => `${name} ${state}`).sort();
  expect(states(controls)).toEqual(['Approve untested', 'Reorder tested', 'Ship untested']);
  expect(states(readouts)).toEqual(['Item, Price tested']);
});
