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

const DETOURS = `import { expect, test } from '@playwright/test';
const FORM = '<form method="post" action="/in"><label>User <input name="user"></label><label>Password <input type="password" name="password"></label><button>Sign in</button></form>';
const REFUSAL = '<p role="alert">The password is wrong.</p>' + FORM + '<button>Send a reminder</button>';
test('is refused', async ({ page }) => {
  await page.route('**/in', (route) => route.fulfill({ contentType: 'text/html', body: route.request().method() === 'POST' ? REFUSAL : FORM }));
  await page.goto('/in');
  await page.getByLabel('User').fill('ann');
  await page.getByLabel('Password').fill('quince-harrow-71');
  await page.getByRole('button').click();
  await expect(page.getByRole('alert')).toHaveText('The password is wrong.');
});
test('is sent on', async ({ page }) => {
  const body = '<button hidden>Import</button><script>setTimeout(() => { history.replaceState(0, "", "/last-project"); document.body.firstChild.hidden = false; }, 200)</script>';
  await page.route('**/start', (route) => route.fulfill({ contentType: 'text/html', body }));
  await page.goto('/start');
  await expect(page.getByRole('button')).toBeVisible();
});
test('leaves', async ({ page }) => {
  const body = '<button>Go on</button><script>document.body.firstChild.onclick = (event) => { if (confirm("Sure?")) { alert("Done"); event.target.outerHTML = "<button>Return</button>"; } }</script>';
  await page.route('**/leave', (route) => route.fulfill({ contentType: 'text/html', body }));
  await page.goto('/leave');
  page.on('dialog', (dialog) => dialog.accept());
  await page.getByRole('button').click();
  await expect(page.getByRole('button')).toHaveText('Return');
});`;

test('steps have no real password for a refused one, rely on no redirect by a script, and answer each box', ({ shop }) => {
  shop.write('tests/own.spec.ts', DETOURS);
  shop.playwright(['own.spec', '--project=guest']);
  shop.othello(['collect', '--whole']);
  const { controls } = shop.othello(['analyze']);
  const stepsTo = (name: string) => controls.find((own: { name: string }) => own.name === name).route.map((step: Record<string, string>) => step.url ?? step.value ?? step.action);
  expect(stepsTo('Send a reminder')).toEqual(['/in', 'ann', 'a-wrong-password', 'click']);
  expect(stepsTo('Import').at(-1)).toBe('/last-project');
  shop.othello(['report']);
  const workbook = shop.run('unzip', ['-p', 'othello-out/reports/results.xlsx', 'xl/sharedStrings.xml']).stdout;
  expect(workbook).toContain('Answer "Sure?" with OK. Answer "Done" with OK.');
  expect(workbook).toContain('Enter "a-wrong-password" in the field "Password".');
});
