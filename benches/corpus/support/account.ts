/** The administrator that app.sh seeds into every app. */
export const ADMIN = { name: 'manager', email: 'manager@example.com', password: 'corpus-demo-2468' };
