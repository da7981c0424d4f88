import type { Locator, Page } from '@playwright/test';

/** The input of a form field. Directus does not tie its labels to their inputs. */
export function field(page: Page, label: string): Locator {
  return page
    .locator('.field')
    .filter({ has: page.getByText(label, { exact: true }) })
    .locator('input, textarea');
}

/** A button or link in the page's header, whose only name is that of its icon. */
export function headerAction(page: Page, icon: string): Locator {
  const header = page.getByRole('banner');
  const name = { name: icon, exact: true };
  return header.getByRole('button', name).or(header.getByRole('link', name));
}
