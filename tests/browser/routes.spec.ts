import { expect } from '@playwright/test';
import { join } from 'node:path';
import { ROOT, test } from './support/shop.ts';

type Instruction = {
  id: string;
  kind: string;
  target: string;
  locator: string;
  access: { page: string; tab?: number; project: string; storage_state: string | null };
};

function spec({ kind, target, locator, access }: Instruction, route: string) {
  const page = access.tab ? 'popup' : 'page';
  const arrived =
    kind === 'page'
      ? `await expect(${page}).toHaveURL(new RegExp(${JSON.stringify(`${access.page.replace(':id', '\\d+')}$`)}));`
      : `await expect(${page}.${locator}).toBeVisible();`;
  return `test(${JSON.stringify(target)}, async ({ page }) => {\n${route}\n${arrived}\n});\n`;
}

test('every planned route ends with its target visible', ({ shop }) => {
  shop.write('othello.yml', 'plan: { pages: 99, controls: 99, viewpoints: 0 }');
  shop.othello(['collect', join(ROOT, 'fixtures/shop/recorded')]);
  shop.othello(['analyze']);
  const instructions: Instruction[] = shop.othello(['plan']).test_instructions;
  expect(instructions.map(({ target }) => target)).toEqual(
    expect.arrayContaining([
      'button "Place order" on /checkout',
      'button "Delete permanently" on /account',
      'button "Find my size" in a popup on /size-guide',
    ]),
  );

  for (const [file, isSignedIn] of [['routes.spec.ts', false], ['routes.signed-in.spec.ts', true]] as const) {
    const specs = instructions.flatMap((instruction) =>
      Boolean(instruction.access.storage_state) === isSignedIn ? [spec(instruction, shop.othello(['show', instruction.id]).way.join('\n'))] : [],
    );
    shop.write(`tests/${file}`, `import { expect, test } from '@playwright/test';\n${specs.join('')}`);
  }
  // One more test signs in for the others.
  expect(shop.playwright(['shop/tests/routes', '--trace=off'])).toContain(`${instructions.length + 1} passed`);
});
