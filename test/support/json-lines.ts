export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
