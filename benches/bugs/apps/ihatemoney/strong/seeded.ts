// What follows from seed.py for the project `flat`. Carol has two shares, and the 50 dollars count as 40 euros.

export const FLAT_BILLS = ['Train tickets', 'Party groceries', 'Internet', 'Paying back', 'Paint', 'Electricity', 'Groceries', 'Rent'];

export const FLAT_BALANCES = { Alice: '+€732.35', Bob: '+€4.20', Carol: '-€365.30', Dave: '-€247.50', Emma: '-€183.75', Frank: '+€60.00' };
