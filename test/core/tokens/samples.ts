// Made-up texts that no fit has seen.

const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n');

export const SAMPLES = {
  prose:
    "The night shift found that the depot's scales drift by a few grams whenever the loading door stays open. " +
    "Nobody had written it down, so each new clerk learned it from an angry customer. We don't recalibrate " +
    'until Thursday; meanwhile, weigh fragile parcels twice and keep the lower figure. If the two readings ' +
    'differ by more than 15 g, set the parcel aside and tell whoever is supervising the morning round.',
  code: lines(
    12,
    (n) =>
      `  ${n + 1}\tconst shelfTotal${n} = parcels.filter((p) => p.weightGrams > ${n * 250}).reduce(addWeight, 0);`,
  ),
  json: JSON.stringify(
    Array.from({ length: 8 }, (_, n) => ({
      order_id: 70_413 + n * 977,
      status: 'shipped',
      total: n * 13.75,
    })),
    null,
    2,
  ),
  log: lines(
    10,
    (n) =>
      `2026-10-05T09:1${n}:07.${n}31Z WARN [sorter-${n}] belt stalled at /dev/lane/${n}, retrying in ${n * 40}ms`,
  ),
  russian:
    'Ночная смена заметила, что весы на складе ошибаются на несколько граммов, когда ворота остаются открытыми. ' +
    'Хрупкие посылки нужно взвешивать дважды и записывать меньшее значение. Если результаты сильно отличаются, ' +
    'отложите посылку и сообщите об этом старшему по смене до начала утренней доставки.',
  chinese:
    '夜班的同事发现，仓库的大门一直开着的时候，秤的读数会有几克的偏差。易碎的包裹需要称两次，并记录较小的数值。' +
    '如果两次结果相差太大，请先把包裹放在一边，然后在早上送货之前通知当班的负责人。下周四我们会重新校准所有的设备。',
};
