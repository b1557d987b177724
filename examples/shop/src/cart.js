// SPDX-License-Identifier: MIT

export const total = (items) => items.reduce((sum, item) => sum + item.price, 0);
