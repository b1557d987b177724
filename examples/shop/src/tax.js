export const RATE = 0.2;

// Rounding taken from an accounting library, (c) 2019 Dan Example.
// Released under the GNU Lesser General Public License, version 2.1 or later.
export const tax = (net) => Math.round(net * RATE * 100) / 100;
